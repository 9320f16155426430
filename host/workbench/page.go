package workbench

import (
	"embed"
	"errors"
	"net/http"
	"path"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/simkern/simkern/host/internal/look"
)

//go:embed page
var pageFiles embed.FS

func addPage(routes *http.ServeMux) {
	serve := func(pattern, kind string, content func() ([]byte, error)) {
		routes.HandleFunc("GET /"+pattern, func(w http.ResponseWriter, _ *http.Request) {
			data, err := content()
			if err != nil {
				http.Error(w, err.Error(), http.StatusInternalServerError)
				return
			}
			w.Header().Set("Content-Type", kind+"; charset=utf-8")
			_, _ = w.Write(data) // the browser may have gone
		})
	}
	embedded := func(name string) func() ([]byte, error) {
		return func() ([]byte, error) { return pageFiles.ReadFile("page/" + name) }
	}
	serve("{$}", "text/html", embedded("index.html"))
	serve("icon.svg", "image/svg+xml", embedded("icon.svg"))
	serve("look.css", "text/css", func() ([]byte, error) { return []byte(look.CSS), nil })
	serve("workbench.css", "text/css", embedded("workbench.css"))
	serve("workbench.js", "text/javascript", pageScript)
}

// pageScript bundles the page's TypeScript when it is first asked for, so `go build` is the only build.
var pageScript = sync.OnceValues(func() ([]byte, error) {
	built := api.Build(api.BuildOptions{
		EntryPoints: []string{"./main"},
		Bundle:      true,
		Format:      api.FormatESModule,
		Target:      api.ES2022,
		TsconfigRaw: "{}",
		LogLevel:    api.LogLevelSilent,
		Plugins:     []api.Plugin{{Name: "embedded", Setup: serveModules}},
	})
	if len(built.Errors) > 0 {
		return nil, errors.New(api.FormatMessages(built.Errors, api.FormatMessagesOptions{})[0])
	}
	return built.OutputFiles[0].Contents, nil
})

func serveModules(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		return api.OnResolveResult{Path: path.Join("page", args.Path+".ts"), Namespace: "embedded"}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: "."}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		source, err := pageFiles.ReadFile(args.Path)
		return api.OnLoadResult{Contents: new(string(source)), Loader: api.LoaderTS}, err
	})
}
