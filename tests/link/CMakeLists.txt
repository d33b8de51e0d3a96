pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
baton_add_tests(baton_link baton_driver baton_base PkgConfig::JANSSON)
