INSTRUCTION_SETS: dict[str, int]
