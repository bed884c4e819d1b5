/* A .dwp file joins the sections of many .dwo files, and has an index of where each part went. */
#pragma once

#include "symbolize/dwarf/sections.h"

/* Narrows the sections to those of one unit. False if it is not there, or the index is damaged. */
bool package_select_unit(struct section_set *sections, uint64_t unit_id);
