# Runs one filled template after another, each in a clean workspace. A request is a line
# with a marker, a seed and a file name. See interpreter.go for the reply.
#
# It all lives outside the global environment, where a template could hide its functions.
local(envir = new.env(parent = baseenv()), {
  home <- getwd()
  preload <- file.path(home, "..", "..", "namespaces")
  if (file.exists(preload)) for (name in readLines(preload)) requireNamespace(name, quietly = TRUE)

  requests <- file("stdin", open = "r")
  attached <- search()
  # A warning often has the cause of the error that follows. Looking for masked names only takes time.
  options(warn = 1, conflicts.policy = list(warn = FALSE))
  settings <- options()
  generators <- RNGkind()
  variables <- names(Sys.getenv())

  # Packages stay loaded, which is the saving. Returns whether there were new options or variables.
  clean <- function() {
    while (sink.number() > 0) sink()
    sink(type = "message")
    rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
    for (name in setdiff(search(), attached)) detach(name, character.only = TRUE, force = TRUE)
    for (open in setdiff(getAllConnections(), c(0:2, requests))) close(getConnection(open))
    new_options <- setdiff(names(options()), names(settings))
    options(c(settings, structure(vector("list", length(new_options)), names = new_options)))
    new_variables <- setdiff(names(Sys.getenv()), variables)
    Sys.unsetenv(new_variables)
    if (!identical(RNGkind(), generators)) do.call(RNGkind, as.list(generators))
    setwd(home)
    length(c(new_options, new_variables)) > 0
  }

  while (length(request <- unlist(strsplit(readLines(requests, 1), " "))) > 0) {
    marker <- request[1]
    loaded <- loadedNamespaces()
    set.seed(as.integer(request[2]))
    cat(marker, "begin\n")
    status <- tryCatch({
      source(request[3], print.eval = TRUE, keep.source = FALSE)
      "ok"
    }, error = function(e) {
      cat(as.character(e), file = stderr())
      "failed"
    })
    # The settings just cleared may have been a new package's own, so start again with it loaded.
    if (suppressWarnings(clean()) && !all(loadedNamespaces() %in% loaded)) {
      writeLines(loadedNamespaces(), preload)
      cat("\n", marker, " restart\n", sep = "")
    }
    cat("\n", marker, " ", status, "\n", sep = "")
    flush(stdout())
  }
})
