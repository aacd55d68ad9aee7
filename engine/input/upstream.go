package input

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
)

// foreignReader keeps the errors of a reader that we didn't write from passing for an end of input.
type foreignReader struct {
	io.ReadCloser
	atEnd func() error // or nil
}

func (r foreignReader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	if err == io.EOF && r.atEnd != nil { // a wrapped EOF is a failure
		if err := r.atEnd(); err != nil {
			return n, err
		}
	}
	if err == nil || err == io.EOF {
		return n, err
	}
	return n, foreignError(err)
}

func foreignError(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the data ends early: " + err.Error())
	}
	return advise(err)
}

func fromProgram(open func() (io.ReadCloser, error)) upstream {
	return func(context.Context) (io.ReadCloser, int64, error) {
		reader, err := open()
		if err != nil {
			return nil, 0, foreignError(err)
		}
		return foreignReader{ReadCloser: reader}, 0, nil
	}
}

func fromStdin(stdin io.Reader) upstream {
	return func(context.Context) (io.ReadCloser, int64, error) {
		reader := foreignReader{ReadCloser: io.NopCloser(stdin)}
		file, _ := stdin.(*os.File)
		switch stat := identify(stdin); {
		case stat == nil:
		case stat.IsDir():
			return nil, 0, errFolder
		case stat.Mode().IsRegular():
			reader.atEnd = (&localFile{file: file, opened: stat}).verify
			return reader, stat.Size(), nil
		case isRawTerminal(file):
			return nil, 0, errKeyboard
		}
		return reader, 0, nil
	}
}

var errKeyboard = errors.New("is the keyboard, which the workbench needs; pipe the data in, or name a file")

// fromPipe reads a FIFO or a device. Opening a FIFO blocks until it has a writer.
func fromPipe(path string, stat fs.FileInfo) upstream {
	return func(ctx context.Context) (io.ReadCloser, int64, error) {
		if stat.Mode()&fs.ModeNamedPipe != 0 {
			defer context.AfterFunc(ctx, func() { releaseFIFO(path) })()
		}
		file, err := os.Open(path)
		if err != nil {
			return nil, 0, advise(err)
		}
		context.AfterFunc(ctx, func() { _ = file.Close() }) // interrupts a read
		if isRawTerminal(file) {
			return nil, 0, errKeyboard
		}
		return foreignReader{ReadCloser: file}, 0, nil
	}
}
