#include "textflag.h"

// func enter(code *byte, frame *float64)
TEXT ·enter(SB), NOSPLIT, $0-16
	MOVQ code+0(FP), AX
	MOVQ frame+8(FP), DI
	JMP  AX
