#include "textflag.h"

// func enter(code *byte, frame *float64)
TEXT ·enter(SB), NOSPLIT|NOFRAME, $0-16
	MOVD code+0(FP), R1
	MOVD frame+8(FP), R0
	JMP  (R1)
