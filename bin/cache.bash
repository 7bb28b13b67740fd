# Sourced by common.bash: finds and makes the JDK's AOT caches, with which the launcher and the ranks start sooner.
# A cache that is missing, stale or cannot be written is simply not used.

# Machine code in a cache could be for a newer CPU than the one that reads it. Profiles of the training run
# would mislead the compiler about real ones.
cache_options=(-XX:+IgnoreUnrecognizedVMOptions -XX:+UnlockDiagnosticVMOptions
    -XX:-AOTAdapterCaching -XX:-AOTStubCaching -XX:-AOTRecordTraining)

# The JVM does not always notice that a jar or the cache itself has changed, so that is checked here.
describe_cache() { # DIRECTORY
    stat --dereference --format '%n %s %.9Y %.9Z' "$jdk/lib/modules" "$lib"/*.jar "$1"/*.{aot,classes,commands} 2>/dev/null
}

find_cache() { # sets cache_places, and cache to the one that is up to date, if any
    local described
    cache_places=("${lib%/*}/cache/${jdk//\//%}" "${XDG_CACHE_HOME:-${HOME-}/.cache}/verbena/${lib//\//%}${jdk//\//%}")
    for cache in "${cache_places[@]}"; do
        [[ -r $cache/described && -z ${VERBENA_NO_CACHE-} ]] || continue
        IFS= read -r -d '' described <"$cache/described"
        [[ ${described%$'\n'} == "$(describe_cache "$cache")" ]] && return
    done
    cache=
    return 1
}

# Runs small jobs while the JVMs record which classes they load. Compiling a source file has a cache of its own,
# since a JVM loads all that its cache holds; and so have modular programs, whose classes come from the module path,
# and programs for MPJ Express, whose package mpi is another.
train() { # in a scratch directory
    local rank=(java "${cache_options[@]}") probe=mpi.TrainingRun
    unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS CLASSPATH MPIEXEC_TIMEOUT "${!OMPI_@}" "${!SLURM_@}" \
        "${!PBS_@}" "${!LSB_@}" PE_HOSTFILE
    printf '%s\n' 'pml = ob1' 'btl = self,sm' >training.conf
    export OMPI_MCA_mca_base_param_files=training.conf
    local job=(-Dverbena.training=true io.verbena.launcher.Mpirun --timeout 120 -np 1)
    echo 'void main() { List.of(1.0).forEach(x -> { for (int i = 0; i < x; i++) IO.print("" + mpi.MPI.class); }); }' >Source.java
    (run_tool "${cache_options[@]}" -XX:AOTCacheOutput=source.aot "${job[@]}" Source.java) &
    (run_tool "${job[@]:1}" "${rank[@]}" -XX:-AOTClassLinking -XX:AOTCacheOutput=modules.aot -p "$lib/mpi-api.jar" \
        -m io.verbena.mpi/$probe : -np 1 java $probe) &
    # Only the methods that are marked as hot are compiled, and so recorded.
    local jit=(-XX:+AOTRecordTraining -Xcomp -XX:TieredStopAtLevel=3 -XX:C1InlineStackLimit=16
        -XX:-C1ProfileCalls -XX:-C1ProfileVirtualCalls -XX:-C1ProfileInlinedCalls -XX:-C1ProfileBranches -XX:-C1ProfileCheckcasts)
    (run_tool io.verbena.launcher.program.HotMethods MPJ) && (run_tool "${job[@]}" --api mpj "${rank[@]}" "${jit[@]}" \
        -XX:CompileCommandFile=mpj-training.commands -XX:AOTCacheOutput=mpj.aot $probe mpj-training.{classes,methods} : -np 1 java $probe) &
    (run_tool io.verbena.launcher.program.HotMethods OPENMPI) && (run_tool "${cache_options[@]}" -XX:AOTCacheOutput=launcher.aot "${job[@]}" \
        "${rank[@]}" "${jit[@]}" -XX:CompileCommandFile=rank-training.commands -XX:AOTCacheOutput=rank.aot $probe \
        rank-training.{classes,methods} : -np 1 java -cp "$lib/mpi-api.jar" $probe)
    wait
}

make_cache() { # fails if there is no place for one, or another process is making it
    local place
    for place in "${cache_places[@]}"; do
        mkdir -p "$place" 2>/dev/null && [[ -w $place ]] || continue
        (
            flock --nonblock 9 && cd "$place" && rm -rf described scratch ./*.{aot,classes,commands} && mkdir scratch || exit
            (cd scratch && train) </dev/null >training.log 2>&1 9<&- && chmod a+r scratch/* &&
                mv scratch/*.aot scratch/{rank,mpj}.{classes,commands} .
            rm -rf scratch
            # Written even if the training failed, which then is not tried again.
            describe_cache "$place" >described
        ) 9<"$place" 2>/dev/null
        find_cache
        return
    done
    return 1
}
