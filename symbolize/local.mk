include %D%/dwarf/local.mk
include %D%/elf/local.mk
include %D%/kernel/local.mk
include %D%/names/local.mk
include %D%/runtime/local.mk
include %D%/unwind/local.mk
