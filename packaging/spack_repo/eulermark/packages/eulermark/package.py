"""Spack's recipe. docs/installing.md says how to use it."""

from spack.package import depends_on, license, variant, version
from spack_repo.builtin.build_systems.makefile import MakefilePackage


class Eulermark(MakefilePackage):
    """Checks ports of flow solvers bit for bit against a serial reference, and times them."""

    license("MIT")
    version("develop")

    variant("cuda", default=False, description="The CUDA backend")
    variant("rocm", default=False, description="The HIP backend for AMD GPUs")
    variant("opencl", default=False, description="The OpenCL backend")
    variant("mpi", default=True, description="Runs across ranks")
    variant("report", default=True, description="The HTML report")

    depends_on("c", type="build")
    depends_on("libinih")
    depends_on("jansson")
    depends_on("xxhash")
    depends_on("libpng")
    depends_on("hwloc")
    depends_on("metis~int64")
    depends_on("cuda", when="+cuda")
    depends_on("hip", when="+rocm")
    depends_on("comgr", when="+rocm")
    depends_on("ocl-icd+headers", when="+opencl")
    depends_on("mpi", when="+mpi")
    depends_on("py-matplotlib", type="run", when="+report")
    depends_on("py-jinja2", type="run", when="+report")

    @property
    def build_targets(self) -> list[str]:
        spec = self.spec
        features = {"cuda": "cuda cupti", "rocm": "hip-amd", "opencl": "opencl", "mpi": "mpi"}
        left_out = [names for option, names in features.items() if spec.satisfies(f"~{option}")]
        settings = ["WERROR=", f"WITHOUT=hip-nvidia {' '.join(left_out)}"]
        if spec.satisfies("+cuda"):
            settings.append(f"CUDA={spec['cuda'].prefix}")
        if spec.satisfies("+rocm"):
            settings.append(f"ROCM={spec['hip'].prefix}")
        if spec.satisfies("+mpi"):
            settings.append(f"MPICC={spec['mpi'].mpicc}")
        return settings

    @property
    def install_targets(self) -> list[str]:
        return [*self.build_targets, f"PREFIX={self.prefix}", "install"]
