#include "textflag.h"

// AX is the place, and CX the count.
#define NEXT(label) ADDQ $4, AX; CMPQ AX, CX; JLT label

// func addFourVectors(sums *float64, scales *[4]float64, rows *[4][]float64, count int)
TEXT ·addFourVectors(SB), NOSPLIT, $0-32
	MOVQ         sums+0(FP), DI
	MOVQ         scales+8(FP), AX
	VBROADCASTSD (AX), Y0
	VBROADCASTSD 8(AX), Y1
	VBROADCASTSD 16(AX), Y2
	VBROADCASTSD 24(AX), Y3
	MOVQ         rows+16(FP), AX
	MOVQ         (AX), R8
	MOVQ         24(AX), R9
	MOVQ         48(AX), R10
	MOVQ         72(AX), R11
	MOVQ         count+24(FP), CX
	XORQ         AX, AX

sweep:
	VMULPD  (R8)(AX*8), Y0, Y4
	VMULPD  (R9)(AX*8), Y1, Y5
	VMULPD  (R10)(AX*8), Y2, Y6
	VMULPD  (R11)(AX*8), Y3, Y7
	VADDPD  Y5, Y4, Y4
	VADDPD  Y7, Y6, Y6
	VADDPD  Y6, Y4, Y4
	VADDPD  (DI)(AX*8), Y4, Y4
	VMOVUPD Y4, (DI)(AX*8)
	NEXT(sweep)
	VZEROUPPER
	RET

// func dotTwoVectors(sums *[2][4]float64, a, b, c, d *float64, count int)
TEXT ·dotTwoVectors(SB), NOSPLIT, $0-48
	MOVQ   sums+0(FP), DI
	MOVQ   a+8(FP), R8
	MOVQ   b+16(FP), R9
	MOVQ   c+24(FP), R10
	MOVQ   d+32(FP), R11
	MOVQ   count+40(FP), CX
	XORQ   AX, AX
	VXORPD Y0, Y0, Y0
	VXORPD Y1, Y1, Y1

sweep:
	VMOVUPD (R8)(AX*8), Y2
	VMOVUPD (R10)(AX*8), Y3
	VMULPD  (R9)(AX*8), Y2, Y2
	VMULPD  (R11)(AX*8), Y3, Y3
	VADDPD  Y2, Y0, Y0
	VADDPD  Y3, Y1, Y1
	NEXT(sweep)
	VMOVUPD Y0, (DI)
	VMOVUPD Y1, 32(DI)
	VZEROUPPER
	RET

// func rotateVectors(left, right *float64, cos, sin float64, count int)
TEXT ·rotateVectors(SB), NOSPLIT, $0-40
	MOVQ         left+0(FP), DI
	MOVQ         right+8(FP), SI
	VBROADCASTSD cos+16(FP), Y0
	VBROADCASTSD sin+24(FP), Y1
	MOVQ         count+32(FP), CX
	XORQ         AX, AX

sweep:
	VMOVUPD 8(DI)(AX*8), Y2
	VMOVUPD 8(SI)(AX*8), Y3
	VMULPD  Y2, Y0, Y4
	VMULPD  Y3, Y1, Y5
	VMULPD  Y3, Y0, Y6
	VMULPD  Y2, Y1, Y7
	VADDPD  Y5, Y4, Y4
	VSUBPD  Y7, Y6, Y6
	VMOVUPD Y4, 8(DI)(AX*8)
	VMOVUPD Y6, (SI)(AX*8)
	NEXT(sweep)
	VZEROUPPER
	RET
