# Writes OUTPUT, the C file that defines what template.h declares. FILES is pairs of a name and a
# path.

set(code "#include \"cli/template.h\"\n")
while(FILES)
  list(POP_FRONT FILES name path)
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${hex})
  string(APPEND code "static const unsigned char ${name}_bytes[] = {${bytes}};\n"
         "const bt_template_file bt_template_${name} = {${name}_bytes, sizeof ${name}_bytes};\n")
endwhile()
file(WRITE ${OUTPUT} "${code}")
