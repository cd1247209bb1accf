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

// binaryExtensions are formats whose embedded strings are left out, unless they read like code.
const binaryExtensions = ".7z .a .aar .apk .avif .bmp .bz2 .class .db .deb .dll .dmg .doc .docx .dylib .eot " +
	".exe .flac .gif .gz .heic .icns .ico .jar .jpeg .jpg .lib .m4a .mo .mov .mp3 .mp4 .npy .npz .o .odt " +
	".ogg .onnx .otf .parquet .pdf .png .ppt .pptx .psd .pyc .rpm .so .sqlite .sqlite3 .tar .tgz .tif " +
	".tiff .ttc .ttf .wasm .wav .webm .webp .whl .woff .woff2 .xls .xlsx .xz .zip .zst"

// knownBinary reports whether data, which has junk in it, has it by nature
// rather than by padding. A signature is easy to put in front of a script, so
// it counts only for native programs, whose NUL in the first line stops a shell.
func knownBinary(name string, data []byte) bool {
	first := firstLine(data)
	command := bytes.Contains(first, []byte(" ")) && len(first) >= tellingLine && Visible(string(first)) == string(first)
	if command || bytes.HasPrefix(first, []byte("#!")) {
		return false
	}
	return hasBinaryExtension(name) || isProgram(name, data)
}

func hasBinaryExtension(name string) bool {
	return slices.Contains(strings.Fields(binaryExtensions), strings.ToLower(path.Ext(name)))
}

// isProgram reports whether a file has both the name and the signature of a compiled program.
func isProgram(name string, data []byte) bool {
	const extensions = ".bin .class .dll .dylib .elf .exe .ko .node .o .obj .out .so .syso .test"
	extension := strings.ToLower(path.Ext(name))
	named := strings.Trim(extension, ".0123456789") == "" || slices.Contains(strings.Fields(extensions), extension)
	first := firstLine(data)
	return named && bytes.Contains(first, []byte{0}) &&
		startsWithAny(first, []string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "MZ"})
}

func firstLine(data []byte) []byte {
	first, _, _ := bytes.Cut(data[:min(len(data), 80)], []byte("\n"))
	return first
}

func hasUTF16Mark(data []byte) bool {
	return bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
}

// byteOrder works on lines that git split at every 0x0A byte. That leaves the
// other half of a line break at the start of the next line in little-endian
// text, and at the end of the same line in big-endian text.
func byteOrder(data []byte) (bigEndian, isUTF16 bool) {
	if hasUTF16Mark(data) {
		return data[0] == 0xfe, true
	}
	const fewestNULs = 4
	if bytes.Count(data, []byte{0}) < fewestNULs {
		return false, false
	}
	little, big := bytes.Count(data, []byte("\n\x00")), bytes.Count(data, []byte("\x00\n"))
	switch startsFile := bytes.IndexByte(data, '\n')%2 == 0; {
	case startsFile && data[0] == 0:
		big++
	case startsFile && data[1] == 0, data[0] == 0:
		little++
	}
	return big > little, max(little, big)*2 > bytes.Count(data, []byte("\n"))
}

// decodeUTF16 converts data line by line, if it is UTF-16 text.
func decodeUTF16(data []byte) ([]byte, bool) {
	bigEndian, ok := byteOrder(data)
	if !ok {
		return nil, false
	}
	var text []byte
	unprintable := 0
	for line := range bytes.Lines(data) {
		line = bytes.TrimSuffix(line, []byte("\n"))
		start := len(text)
		for _, r := range utf16.Decode(codeUnits(line, bigEndian)) {
			if r == utf8.RuneError || !printable(r) && r != '\r' && r != '\uFEFF' {
				unprintable++
				if unprintable*100 > len(data) {
					return nil, false
				}
			}
			text = utf8.AppendRune(text, r)
		}
		// ASCII that only poses as UTF-16 decodes as Chinese, which would hide it.
		if plain := bytes.ReplaceAll(line, []byte{0}, nil); hasASCIIRun(plain) && !bytes.Equal(ascii(plain), ascii(text[start:])) {
			text = append(append(append(text, " <as bytes: "...), plain...), '>')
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
		unit := order.Uint16(pair)
		if unit != '\n' {
			units = append(units, unit)
		}
	}
	return units
}

func hasASCIIRun(line []byte) bool {
	run := 0
	for _, c := range line {
		run++
		if c < ' ' || c > '~' {
			run = 0
		}
		if run >= shownRun {
			return true
		}
	}
	return false
}

func ascii(text []byte) []byte {
	return slices.DeleteFunc(slices.Clone(text), func(c byte) bool { return c >= utf8.RuneSelf })
}
