package state

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"example.com/git-twoengines/verdict/hint"
)

// errDamaged marks a file that is not the JSON it should be.
var errDamaged = errors.New("the file is damaged")

// Read decodes the file. A missing one is the zero value and fs.ErrNotExist.
func Read[T any](path string) (value T, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return value, err
	}
	if err := json.Unmarshal(data, &value); err != nil {
		var zero T
		return zero, hint.Errorf("%s: %w: %w", path, errDamaged, err).Next("Repair or delete it")
	}
	return value, nil
}

// Update lets change edit the file's value, the zero value if there is none,
// and stores it unless change fails. A damaged file is set aside as *.damaged.
func Update[T any](ctx context.Context, path string, change func(*T) error) error {
	const lockTimeout = 10 * time.Second
	ctx, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	unlock, err := LockFile(ctx, path+".lock")
	if err != nil {
		return err
	}
	defer unlock()

	value, err := Read[T](path)
	if errors.Is(err, errDamaged) {
		err = os.Rename(path, path+".damaged")
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := change(&value); err != nil {
		return err
	}
	return Write(path, value)
}

// Write replaces a file that has no other writer.
func Write(path string, value any) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return NotWritable(err)
	}
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	// No fsync: this is written around every shell command of an agent.
	if err := os.WriteFile(path+".new", data, 0o600); err != nil {
		return NotWritable(err)
	}
	return os.Rename(path+".new", path)
}
