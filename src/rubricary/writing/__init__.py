"""New files for a corpus. Nothing here overwrites one."""
