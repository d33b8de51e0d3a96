# Writes OUTPUT, a C file with the contents of the paths in FILES. It defines what HEADER declares:
# an array called TABLE of bt_embedded_file, from kit/embedded.h.

set(code "#include \"${HEADER}\"\n")
set(rows "")
foreach(path IN LISTS FILES)
  cmake_path(GET path FILENAME name)
  string(MAKE_C_IDENTIFIER file_${name} array)
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${hex})
  string(APPEND code "static const unsigned char ${array}[] = {${bytes}};\n")
  string(APPEND rows "{\"${name}\", ${array}, sizeof ${array}},\n")
endforeach()
file(WRITE ${OUTPUT} "${code}const bt_embedded_file ${TABLE}[] = {\n${rows}{0}};\n")
