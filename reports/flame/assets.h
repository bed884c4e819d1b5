/* The page's own files, embedded at build time. */
#pragma once

extern const unsigned char flame_page_css[];
extern const unsigned char flame_page_html[]; /* what its body holds */
extern const unsigned char flame_page_js[];
