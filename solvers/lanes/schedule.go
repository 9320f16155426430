package lanes

func (c *code) schedule(*target, int) {}
