#include "go_asm.h"
#include "textflag.h"

// EACH does a step for the four vectors of tries. A step gets their offset, their cuts, and their two sums.
#define EACH(step) step(0, Y0, Y4, Y8); step(32, Y1, Y5, Y9); step(64, Y2, Y6, Y10); step(96, Y3, Y7, Y11)

// ROW points DX at the tried values of the row whose number is at SI.
#define ROW MOVLQSX (SI), DX; IMULQ $(4*const_rowSize), DX; ADDQ BX, DX
#define NEXT(bytes, label) ADDQ $bytes, SI; DECQ CX; JNZ label
#define ROWS MOVQ contest_rows(AX), SI; MOVQ (contest_rows+8)(AX), CX

#define FIRST(at, low, high, c) VMOVUPS at(DX), low; VMOVAPS low, high
#define WIDEN(at, low, high, c) VMOVUPS at(DX), Y12; VMINPS Y12, low, low; VMAXPS Y12, high, high
#define CUT(at, low, high, c) \
	VSUBPS low, high, Y12; VMULPS at(DI), Y12, Y12; VADDPS Y12, low, Y12; \
	VCMPPS $13, high, Y12, Y13; VBLENDVPS Y13, low, Y12, low; VADDPS Y15, low, low; \
	VMOVUPS low, (contest_cuts+at)(AX); VPXOR high, high, high; VPXOR c, c, c

// The counts of rows on the left go to the stack, to make room for an output's sums.
#define COUNT(at, cut, left, c) VCMPPS $13, at(DX), cut, Y12; VPSUBD Y12, left, left
#define KEEP(at, cut, left, c) VCVTDQ2PS left, left; VMOVUPS left, at(SP)
#define CLEAR(at, cut, sum, squares) VPXOR sum, sum, sum
#define ADD(at, cut, sum, squares) VCMPPS $13, at(DX), cut, Y12; VANDPS Y13, Y12, Y12; VADDPS Y12, sum, sum
#define SQUARE(at, cut, sum, squares) VMULPS at(SP), Y13, Y12; VSUBPS Y12, sum, sum; VMULPS sum, sum, sum; VADDPS sum, squares, squares

// RANK puts the try in the last bits of its gain, and sets all bits if no row is on the right.
#define RANK(at, a, right, gain) \
	VSUBPS at(SP), Y13, right; VMULPS at(SP), right, a; VDIVPS a, gain, gain; \
	VPSRLD $5, gain, gain; VPSLLD $5, gain, gain; VPOR Y14, gain, gain; VPADDD Y12, Y14, Y14; \
	VCMPPS $0, Y15, right, right; VPOR right, gain, gain

DATA counting<>+0(SB)/8, $0x0706050403020100
DATA counting<>+8(SB)/4, $8
GLOBL counting<>(SB), RODATA|NOPTR, $12

// func contestAVX(c *contest) (best int32)
TEXT ·contestAVX(SB), NOSPLIT, $128-12
	MOVQ  c+0(FP), AX
	MOVQ  contest_table(AX), BX
	MOVQ  contest_first(AX), DX
	LEAQ  (BX)(DX*4), BX
	VPXOR Y15, Y15, Y15
	ROWS
	ROW
	EACH(FIRST)

widen:
	ROW
	EACH(WIDEN)
	NEXT(4, widen)
	MOVQ contest_heights(AX), DI
	EACH(CUT)
	ROWS

count:
	ROW
	EACH(COUNT)
	NEXT(4, count)
	EACH(KEEP)
	MOVQ contest_departures(AX), SI
	MOVQ contest_counts(AX), R8
	MOVQ contest_means(AX), R9
	XORQ R10, R10

output:
	EACH(CLEAR)
	MOVQ (R8)(R10*8), CX

add:
	ROW
	VBROADCASTSS Departure_Size(SI), Y13
	EACH(ADD)
	NEXT(Departure__size, add)
	VBROADCASTSS (R9)(R10*4), Y13
	EACH(SQUARE)
	INCQ         R10
	CMPQ         R10, (contest_counts+8)(AX)
	JLT          output

	VPBROADCASTD (contest_rows+8)(AX), Y13
	VCVTDQ2PS    Y13, Y13
	VPMOVZXBD    counting<>+0(SB), Y14
	VPBROADCASTD counting<>+8(SB), Y12
	EACH(RANK)
	VPMAXSD      Y9, Y8, Y8
	VPMAXSD      Y11, Y10, Y10
	VPMAXSD      Y10, Y8, Y8
	VEXTRACTI128 $1, Y8, X9
	VPMAXSD      X9, X8, X8
	VPSHUFD      $0x4e, X8, X9
	VPMAXSD      X9, X8, X8
	VPSHUFD      $0xb1, X8, X9
	VPMAXSD      X9, X8, X8
	VMOVD        X8, AX
	MOVL         AX, best+8(FP)
	VZEROUPPER
	RET
