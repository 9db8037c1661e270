# A template: include it from .gitlab-ci.yml, and keep the jobs that you have runners for.
# It expects eulermark's source in the folder EULERMARK of your repository, as a submodule or a copy.
variables:
  EULERMARK: eulermark
  GIT_SUBMODULE_STRATEGY: normal

.eulermark:
  image: debian:12
  before_script:
    - cd "$EULERMARK"
    - ci/setup
    - make
  script:
    - build/eulermark verify $TARGET --precision fp64,fp32 --junit results.xml --json results.json
  artifacts:
    when: always
    paths: [$EULERMARK/results.json]
    reports:
      junit: $EULERMARK/results.xml

reference:
  extends: .eulermark
  variables: {TARGET: --backend reference}

serial:
  extends: .eulermark
  variables: {TARGET: --backend serial}

openmp:
  extends: .eulermark
  variables: {TARGET: --backend openmp}

opencl:
  extends: .eulermark
  variables: {TARGET: --backend opencl}

cuda:
  extends: .eulermark
  image: nvidia/cuda:13.0.0-devel-ubuntu24.04
  tags: [nvidia]
  variables: {TARGET: --backend cuda}

hip:
  extends: .eulermark
  image: rocm/dev-ubuntu-24.04
  tags: [amd]
  variables: {TARGET: --backend hip}

port:
  extends: .eulermark
  script:
    - make -C examples
    - build/eulermark verify --port examples/minimal.so --junit results.xml --json results.json
