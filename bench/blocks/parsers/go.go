// Prints extents by go/parser, for compare_parser.py. Usage: go run go.go FOLDER
package main

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
)

// construct tells whether node is a declaration, field or statement, and gives its doc comment.
func construct(node ast.Node) (bool, *ast.CommentGroup) {
	switch node := node.(type) {
	case *ast.FuncDecl:
		return true, node.Doc
	case *ast.GenDecl:
		return true, node.Doc
	case *ast.TypeSpec:
		return true, node.Doc
	case *ast.ValueSpec:
		return true, node.Doc
	case *ast.Field:
		return true, node.Doc
	case *ast.BlockStmt, *ast.EmptyStmt, *ast.DeclStmt:
		return false, nil
	case *ast.KeyValueExpr, ast.Stmt:
		return true, nil
	}
	return false, nil
}

func printExtents(path string, text []byte) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, text, parser.ParseComments)
	if err != nil {
		return
	}
	fmt.Println(path)
	line := func(at token.Pos) int { return files.PositionFor(at, false).Line }
	seen := map[int]bool{}
	ast.Inspect(file, func(node ast.Node) bool {
		isConstruct, comment := construct(node)
		if !isConstruct {
			return true
		}
		start := files.PositionFor(node.Pos(), false)
		before := string(text[start.Offset-start.Column+1 : start.Offset])
		if seen[start.Line] || strings.TrimSpace(before) != "" {
			return true
		}
		seen[start.Line] = true
		doc := start.Line
		if comment != nil {
			doc = line(comment.Pos())
		}
		// A label before a closing brace is said to end at that brace.
		code := bytes.TrimSpace(text[start.Offset:files.PositionFor(node.End(), false).Offset])
		fmt.Println(start.Line, doc, start.Line, start.Line, start.Line+bytes.Count(code, []byte("\n")))
		if function, ok := node.(*ast.FuncDecl); ok && function.Body != nil {
			if opener := line(function.Body.Lbrace); !seen[opener] {
				seen[opener] = true
				fmt.Println(opener, doc, start.Line, start.Line, line(function.Body.Rbrace))
			}
		}
		return true
	})
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: go run go.go FOLDER")
	}
	err := filepath.WalkDir(os.Args[1], func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(path) != ".go" {
			return err
		}
		text, err := os.ReadFile(path)
		if err == nil {
			printExtents(path, text)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
}
