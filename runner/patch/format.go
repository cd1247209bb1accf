package patch

import (
	"bytes"
	"encoding/binary"
	"path"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// binaryExtensions are formats whose embedded strings are not code to review.
const binaryExtensions = ".7z .a .aar .apk .avif .bmp .bz2 .class .db .deb .dll .dmg .doc .docx .dylib .eot " +
	".exe .flac .gif .gz .heic .icns .ico .jar .jpeg .jpg .lib .m4a .mo .mov .mp3 .mp4 .npy .npz .o .odt " +
	".ogg .onnx .otf .parquet .pdf .png .ppt .pptx .psd .pyc .rpm .so .sqlite .sqlite3 .tar .tgz .tif " +
	".tiff .ttc .ttf .wasm .wav .webm .webp .whl .woff .woff2 .xls .xlsx .xz .zip .zst"

// knownBinary reports whether data, which is mostly junk, is so by nature
// rather than by padding. A signature is easy to put in front of a script, so
// it counts only for native programs, and only where a name does not say otherwise.
func knownBinary(name string, data []byte) bool {
	if bytes.HasPrefix(data, []byte("#!")) {
		return false
	}
	extension := strings.ToLower(path.Ext(name))
	if slices.Contains(strings.Fields(binaryExtensions), extension) {
		return true
	}
	unnamed := strings.Trim(extension, ".0123456789") == "" || extension == ".bin" || extension == ".out"
	return unnamed && slices.ContainsFunc([]string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "MZ\x90\x00"},
		func(signature string) bool { return bytes.HasPrefix(data, []byte(signature)) })
}

func hasUTF16Mark(data []byte) bool {
	return bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
}

// decodeUTF16 converts lines that git split at every 0x0A byte. That leaves
// the other half of the line break at the start of the next line in
// little-endian text, and at the end of the same line in big-endian text.
func decodeUTF16(data []byte) ([]byte, bool) {
	little, big := bytes.Count(data, []byte("\n\x00")), bytes.Count(data, []byte("\x00\n"))
	if bytes.HasPrefix(data, []byte{0}) {
		little++
	}
	if !hasUTF16Mark(data) && max(little, big)*2 <= bytes.Count(data, []byte("\n")) {
		return nil, false
	}
	bigEndian := data[0] == 0xfe || data[0] != 0xff && big > little

	var text []byte
	odd := 0
	for line := range bytes.Lines(data) {
		line = bytes.TrimSuffix(line, []byte("\n"))
		for _, r := range utf16.Decode(codeUnits(line, bigEndian)) {
			if r == utf8.RuneError || !printable(r) && r != '\r' && r != '\uFEFF' {
				if odd++; odd*100 > len(data) {
					return nil, false
				}
			}
			text = utf8.AppendRune(text, r)
		}
		// Two ASCII letters decode as one Chinese character, which would hide them.
		if hasASCIIRun(line) {
			text = append(append(append(text, " <as bytes: "...), line...), '>')
		}
		text = append(text, '\n')
	}
	return text, true
}

func codeUnits(line []byte, bigEndian bool) []uint16 {
	var order binary.ByteOrder = binary.LittleEndian
	if bigEndian {
		order = binary.BigEndian
	}
	// Put back the 0x0A that the odd byte belongs with.
	if len(line)%2 == 1 && bigEndian {
		line = slices.Concat(line, []byte("\n"))
	} else if len(line)%2 == 1 {
		line = slices.Concat([]byte("\n"), line)
	}
	units := make([]uint16, 0, len(line)/2)
	for pair := range slices.Chunk(line, 2) {
		if unit := order.Uint16(pair); unit != '\n' {
			units = append(units, unit)
		}
	}
	return units
}

func hasASCIIRun(line []byte) bool {
	run := 0
	for _, c := range line {
		if run++; c < ' ' || c > '~' {
			run = 0
		}
		if run >= shownRun {
			return true
		}
	}
	return false
}
