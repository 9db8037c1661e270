# All that eulermark needs but inih, for a machine without root. docs/installing.md gives the steps.
name: eulermark
channels:
  - conda-forge
dependencies:
  - gcc
  - make
  - jansson
  - xxhash
  - libpng
  - zlib
  - libhwloc
  - metis
  - ocl-icd
  - ocl-icd-system
  - opencl-headers
  - matplotlib-base
  - jinja2
