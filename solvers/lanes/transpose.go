package lanes

// Transpose gives each of count rows, which are width long, a lane of a bank with block lanes. Eight at a time fill whole cache lines.
func Transpose(bank, rows []float64, count, width, block int) {
	lane := 0
	for ; lane+8 <= count; lane += 8 {
		row := func(k int) []float64 { return rows[(lane+k)*width:][:width] }
		a, b, c, d, e, f, g, h := row(0), row(1), row(2), row(3), row(4), row(5), row(6), row(7)
		for i := range a {
			to := (*[8]float64)(bank[i*block+lane:])
			to[0], to[1], to[2], to[3], to[4], to[5], to[6], to[7] = a[i], b[i], c[i], d[i], e[i], f[i], g[i], h[i]
		}
	}
	for ; lane < count; lane++ {
		for i, value := range rows[lane*width:][:width] {
			bank[i*block+lane] = value
		}
	}
}
