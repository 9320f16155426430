#include "go_asm.h"
#include "textflag.h"

// Strides are held in bytes: R8 of the right factor, R9 of the left by depth, R12 of the left
// by row, and R13 of the sums. CX is the column, R10 walks the right factor, and R11 the left.
#define STRIDE(field, register) MOVQ field(AX), register; SHLQ $3, register
#define NEXT(label) ADDQ R8, R10; ADDQ R9, R11; DECQ DX; JNZ label
#define START(done) MOVQ product_right(AX), R10; LEAQ (R10)(CX*8), R10; MOVQ SI, R11; MOVQ product_depth(AX), DX; TESTQ DX, DX; JZ done
#define NEED(count, otherwise) LEAQ count(CX), DX; CMPQ DX, product_columns(AX); JGT otherwise

#define LOAD(at, bytes, before, a, b) VMULPD (at), before, a; VMULPD bytes(at), before, b
#define STORE(at, bytes, after, a, b) VMULPD a, after, a; VMULPD b, after, b; VMOVUPD a, (at); VMOVUPD b, bytes(at)
#define FUSE(weight, w, x, y, a, b) VBROADCASTSD weight, w; VFMADD231PD x, w, a; VFMADD231PD y, w, b

// TILES goes down the rows, four at a time, in the columns that two vectors of so many bytes hold.
#define TILES(bytes, tile, sweep, store, a0, a1, b0, b1, c0, c1, d0, d1, x, y, w, before, after) \
	VBROADCASTSD product_before(AX), before; \
	VBROADCASTSD product_after(AX), after; \
	MOVQ product_sums(AX), DI; \
	LEAQ (DI)(CX*8), DI; \
	MOVQ product_left(AX), SI; \
	MOVQ product_rows(AX), BX; \
tile: \
	MOVQ DI, DX; \
	LOAD(DX, bytes, before, a0, a1); ADDQ R13, DX; \
	LOAD(DX, bytes, before, b0, b1); ADDQ R13, DX; \
	LOAD(DX, bytes, before, c0, c1); ADDQ R13, DX; \
	LOAD(DX, bytes, before, d0, d1); \
	START(store); \
sweep: \
	VMOVUPD (R10), x; \
	VMOVUPD bytes(R10), y; \
	FUSE((R11), w, x, y, a0, a1); \
	FUSE((R11)(R12*1), w, x, y, b0, b1); \
	FUSE((R11)(R12*2), w, x, y, c0, c1); \
	FUSE((R11)(R14*1), w, x, y, d0, d1); \
	NEXT(sweep); \
store: \
	STORE(DI, bytes, after, a0, a1); ADDQ R13, DI; \
	STORE(DI, bytes, after, b0, b1); ADDQ R13, DI; \
	STORE(DI, bytes, after, c0, c1); ADDQ R13, DI; \
	STORE(DI, bytes, after, d0, d1); ADDQ R13, DI; \
	LEAQ (SI)(R12*4), SI; \
	SUBQ $4, BX; \
	JNZ tile

// func tilesAVX(p *product, wide bool)
TEXT ·tilesAVX(SB), NOSPLIT, $0-9
	MOVQ p+0(FP), AX
	STRIDE(product_rightStride, R8)
	STRIDE(product_byDepth, R9)
	STRIDE(product_byRow, R12)
	STRIDE(product_sumStride, R13)
	LEAQ (R12)(R12*2), R14
	XORQ CX, CX
	CMPB wide+8(FP), $0
	JEQ  take8

take16:
	NEED(16, take8)
	TILES(64, tile16, sweep16, store16, Z0, Z1, Z2, Z3, Z4, Z5, Z6, Z7, Z8, Z9, Z10, Z11, Z12)
	ADDQ $16, CX
	JMP  take16

take8:
	NEED(8, end)
	TILES(32, tile8, sweep8, store8, Y0, Y1, Y2, Y3, Y4, Y5, Y6, Y7, Y8, Y9, Y10, Y11, Y12)
	ADDQ $8, CX
	JMP  take8

end:
	VZEROUPPER
	RET

// func rowAVX(p *product)
TEXT ·rowAVX(SB), NOSPLIT, $0-8
	MOVQ         p+0(FP), AX
	STRIDE(product_rightStride, R8)
	STRIDE(product_byDepth, R9)
	VBROADCASTSD product_before(AX), Y11
	VBROADCASTSD product_after(AX), Y12
	MOVQ         product_sums(AX), DI
	MOVQ         product_left(AX), SI
	XORQ         CX, CX

take32:
	NEED(32, take8)
	MOVQ DI, BX
	LOAD(BX, 32, Y11, Y0, Y1); ADDQ $64, BX
	LOAD(BX, 32, Y11, Y2, Y3); ADDQ $64, BX
	LOAD(BX, 32, Y11, Y4, Y5); ADDQ $64, BX
	LOAD(BX, 32, Y11, Y6, Y7)
	START(store32)

sweep32:
	FUSE((R11), Y10, (R10), 32(R10), Y0, Y1)
	VFMADD231PD 64(R10), Y10, Y2
	VFMADD231PD 96(R10), Y10, Y3
	VFMADD231PD 128(R10), Y10, Y4
	VFMADD231PD 160(R10), Y10, Y5
	VFMADD231PD 192(R10), Y10, Y6
	VFMADD231PD 224(R10), Y10, Y7
	NEXT(sweep32)

store32:
	STORE(DI, 32, Y12, Y0, Y1); ADDQ $64, DI
	STORE(DI, 32, Y12, Y2, Y3); ADDQ $64, DI
	STORE(DI, 32, Y12, Y4, Y5); ADDQ $64, DI
	STORE(DI, 32, Y12, Y6, Y7); ADDQ $64, DI
	ADDQ $32, CX
	JMP  take32

take8:
	NEED(8, end)
	LOAD(DI, 32, Y11, Y0, Y1)
	START(store8)

sweep8:
	FUSE((R11), Y10, (R10), 32(R10), Y0, Y1)
	NEXT(sweep8)

store8:
	STORE(DI, 32, Y12, Y0, Y1); ADDQ $64, DI
	ADDQ $8, CX
	JMP  take8

end:
	VZEROUPPER
	RET
