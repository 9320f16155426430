package external

import (
	_ "embed"
	"fmt"

	"github.com/simkern/simkern/solvers/text"
)

// This file has what is said to each kind of interpreter, so that no run can tell what ran before it.
//
// Where it can, the interpreter forks, and the template runs in a copy that takes every change
// with it. Elsewhere the interpreter cleans up, and is replaced after changes that it cannot undo.

// newInterpreter chooses how to keep runs apart on a system, given all the program's text.
func newInterpreter(path string, space workspace, system, source string) *interpreter {
	in := &interpreter{path: path, language: interpreters[programName(path)], space: space}
	// Windows has no fork, and macOS's libraries do not survive one.
	in.forks = system == "linux" && in.language != MATLAB
	in.batch = system == "windows" && in.language == MATLAB
	in.singleUse = in.batch || !in.forks && lastingChange().MatchString(source)
	return in
}

//go:embed driver.R
var driverR []byte

// words are the command line, short of any request that goes with it.
func (in *interpreter) words() []string {
	switch {
	case in.language == r && in.forks:
		return []string{in.path, in.space.driver(), "fork"}
	case in.language == r:
		return []string{in.path, in.space.driver()}
	case in.batch:
		return []string{in.path, "-wait", "-batch"}
	case in.language == MATLAB:
		return []string{in.path, "-nojvm", "-nodisplay", "-nosplash", "-nodesktop"}
	}
	return []string{in.path, "-q", "--no-history", "--no-window-system"}
}

// matlabRun is for both Octave and MATLAB, and takes a marker, a seed and a statement.
// rehash lets it see the new key file. Octave has a generator for each distribution.
const matlabRun = `rehash; ` +
	`if exist('OCTAVE_VERSION','builtin'), rand('state',[%[2]d 1]); randn('state',[%[2]d 2]); rande('state',[%[2]d 3]); ` +
	`randg('state',[%[2]d 4]); randp('state',[%[2]d 5]); else, rng(%[2]d,'twister'); end; ` +
	`fprintf('%[1]s begin\n'); try, %[3]s; fprintf('\n%[1]s output\n'); ` +
	`if exist('output','var') && (isnumeric(output) || islogical(output)) && isreal(output) && ismatrix(output) && ~isempty(output), ` +
	`fprintf('%%.17g ', builtin('size',output), double(output).'); end; fprintf('\n%[1]s ok\n'); ` +
	`catch simkern_error, fprintf(2,'%%s\n',simkern_error.message); fprintf('\n%[1]s failed\n'); end; ` +
	`if exist('OCTAVE_VERSION','builtin'), fflush(stderr); fflush(stdout); end; `

// matlabCleaned keeps the first path in the environment, which `clear all` spares. A cd costs as
// much as the rest, so it is made only if the last run left.
const matlabCleaned = `clear all; fclose('all'); format; ` +
	`if ~strcmp(pwd, getenv('SIMKERN_HOME')), cd(getenv('SIMKERN_HOME')); end; ` +
	`if isempty(getenv('SIMKERN_PATH')), setenv('SIMKERN_PATH', path); end; ` +
	`if ~strcmp(path, getenv('SIMKERN_PATH')), path(getenv('SIMKERN_PATH')); end; ` + matlabRun

// octaveForked ends the copy by a signal, as exit would take longer than most runs. The status
// that the parent adds counts only if the copy gave none, because the template quit or crashed.
// Octave forks only inside a function.
const octaveForked = `if feval(@() fork()) == 0, ` + matlabRun + `builtin('kill', builtin('getpid'), 9); end; ` +
	`[~, simkern_end] = waitpid(-1); if simkern_end == 0, fprintf('\n%[1]s ok\n'); ` +
	`elseif WIFEXITED(simkern_end), fprintf('\n%[1]s exit status %%d\n', WEXITSTATUS(simkern_end)); ` +
	`else, fprintf('\n%[1]s Octave crashed\n'); end; clear simkern_end; fflush(stdout); `

// lastingChange matches the calls, in Octave, MATLAB and R, whose effect outlasts the cleaning.
var lastingChange = text.Pattern(`\b(` +
	`(lsode|quad|dassl|daspk|dasrt|save_default)_options|setenv|putenv|unsetenv|mlock|atexit|setappdata|spparms|svd_driver|` +
	`sparse_auto_mutate|optimize_\w+|max_recursion_depth|save_precision|string_fill_char|fixed_point_format|split_long_rows|` +
	`print_empty_dimensions|digits\s*\(|sympref|maxNumCompThreads|fftw|set\s*\(\s*(0|groot)|warning\W+error|` +
	`assignInNamespace|assignInMyNamespace|registerS3method|unlockBinding|setHook|setMethod|setClass|setGeneric|trace\s*\(\s*["'])`)

func (in *interpreter) request(marker string, next job) string {
	switch {
	case in.language == r:
		return fmt.Sprintf("%s %d %s", marker, next.seed, next.file)
	case in.language == MATLAB:
		return fmt.Sprintf(matlabCleaned, marker, next.seed, "run("+MATLAB.quote(next.file)+")")
	case in.forks:
		return fmt.Sprintf(octaveForked, marker, next.seed, "source("+octave.quote(next.file)+")")
	}
	return fmt.Sprintf(matlabCleaned, marker, next.seed, "source("+octave.quote(next.file)+")")
}
