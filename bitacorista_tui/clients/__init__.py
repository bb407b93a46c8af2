"""Wiring Bitacorista into AI clients (`setup`), and checking the installation (`doctor`)."""
