# Runs one filled template after another, each in a clean workspace. A request is a line
# with a marker, a seed and a file name. See interpreter.go for the reply.
local({
  requests <- file("stdin", open = "r")
  home <- getwd()
  attached <- search()
  settings <- options()
  kinds <- RNGkind()
  variables <- Sys.getenv(names = TRUE)
  # Packages stay loaded, which is the saving, so the options that they set stay too.
  clean <- function(loaded) {
    while (sink.number() > 0) sink()
    sink(type = "message")
    rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
    for (name in setdiff(search(), attached)) detach(name, character.only = TRUE, force = TRUE)
    for (open in setdiff(getAllConnections(), c(0:2, requests))) close(getConnection(open))
    if (length(loadedNamespaces()) > loaded) {
      now <- options()
      settings <<- c(settings, now[setdiff(names(now), names(settings))])
    }
    added <- setdiff(names(options()), names(settings))
    options(c(settings, structure(vector("list", length(added)), names = added)))
    Sys.unsetenv(setdiff(names(Sys.getenv(names = TRUE)), names(variables)))
    if (!identical(RNGkind(), kinds)) do.call(RNGkind, as.list(kinds))
    setwd(home)
  }
  environment(clean) <- list2env(mget(ls()), parent = baseenv())
  run <- function() {
    while (length(request <- strsplit(readLines(requests, 1), " ")) > 0) {
      marker <- request[[1]][1]
      loaded <- length(loadedNamespaces())
      set.seed(as.integer(request[[1]][2]))
      cat(marker, "begin\n")
      status <- tryCatch({
        source(request[[1]][3], print.eval = TRUE, keep.source = FALSE)
        "ok"
      }, error = function(e) {
        cat(as.character(e), file = stderr())
        "failed"
      })
      suppressWarnings(clean(loaded))
      cat("\n", marker, " ", status, "\n", sep = "")
      flush(stdout())
    }
  }
  # A template's own globals must not hide the functions used here.
  environment(run) <- list2env(list(requests = requests, clean = clean), parent = baseenv())
  run()
})
