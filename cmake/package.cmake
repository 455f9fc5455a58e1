include(GNUInstallDirs)
install(TARGETS tablesalt)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(FILES deploy/tablesalt.toml deploy/tablesalt.service DESTINATION ${CMAKE_INSTALL_DOCDIR}/deploy)
install(DIRECTORY deploy/cluster deploy/grafana deploy/prometheus
        DESTINATION ${CMAKE_INSTALL_DOCDIR}/deploy PATTERN .env EXCLUDE)
install(FILES server/console/dygraph-license.txt DESTINATION ${CMAKE_INSTALL_DOCDIR}/server/console)

# Only the Debian package has these, because they lie outside any prefix.
install(FILES deploy/tablesalt.toml DESTINATION /etc/tablesalt COMPONENT service EXCLUDE_FROM_ALL)
install(FILES deploy/tablesalt.service DESTINATION /lib/systemd/system
        COMPONENT service EXCLUDE_FROM_ALL)
set(CPACK_INSTALL_CMAKE_PROJECTS
    ${PROJECT_BINARY_DIR} ${PROJECT_NAME} ALL / ${PROJECT_BINARY_DIR} ${PROJECT_NAME} service /)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "tablesalt maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "time-series server for sensor fleets")
set(CPACK_PACKAGE_DESCRIPTION
    "Devices POST JSON, every event is synced to disk before the reply, and it is
read back by device, prefix and time. There is no schema to declare.")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "adduser, tzdata")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA conffiles postinst postrm prerm)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND ${PROJECT_SOURCE_DIR}/deploy/debian/)
include(CPack)
