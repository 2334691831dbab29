"""What to ask when headers give no layout, or the whole file casts doubt on one."""
