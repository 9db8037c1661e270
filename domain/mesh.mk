$(eval $(call plugin,partition-metis,metis,domain/mesh_metis.c))
PLUGIN_SOURCES += domain/mesh_metis.c
TIDY_metis := domain/mesh_metis.c
