# Sourced by common.bash: finds and makes the JDK's AOT caches, with which the launcher and the ranks start sooner.
# A cache that is missing, stale or cannot be written is simply not used.
#
# Many hosts may share one, so it is named by what they have in common, appears whole by a rename, and never changes.

# Machine code in a cache could be for a newer CPU than the one that reads it. Profiles of the training run
# would mislead the compiler about real ones.
cache_options=(-XX:+IgnoreUnrecognizedVMOptions -XX:+UnlockDiagnosticVMOptions
    -XX:-AOTAdapterCaching -XX:-AOTStubCaching -XX:-AOTRecordTraining)

# The JVM does not always notice that the cache itself is damaged, so that is checked here.
describe_cache() { # DIRECTORY
    local sizes
    sizes=$(stat --format '%s %Y' "$1"/*.{aot,classes,commands} 2>/dev/null)
    described=${sizes//$'\n'/ }
}

# The JVM compares the jars' times. A new release may keep those, so the build's checksum of them counts too. The JDK is
# often installed on each host apart, and counts by its release and its size alone.
name_cache() { # sets cache_places, and cache_name to JARS/JDK
    local numbers=($(stat --dereference --format '%s %Y' "$jdk/lib/modules" "$lib"/*.jar 2>/dev/null)) number sum=0 release
    [[ -r $lib/checksum ]] && read -r sum number <"$lib/checksum"
    for number in "${numbers[@]:2}"; do sum=$(((sum * 31 + number) % 999999999989)); done
    IFS= read -r -d '' release <"$jdk/release"
    [[ $release =~ JAVA(_RUNTIME)?_VERSION=\"([[:alnum:].+_-]*) ]]
    cache_name=$sum/${BASH_REMATCH[2]-}-${numbers[0]-}
    cache_places=("${lib%/*}/cache" "${XDG_CACHE_HOME:-${HOME-}/.cache}/verbena/${lib//\//%}")
}

find_cache() { # sets cache to the one that is up to date, if any
    local place recorded described
    name_cache
    for place in "${cache_places[@]}"; do
        cache=$place/$cache_name
        [[ -r $cache/described && -z ${VERBENA_NO_CACHE-} ]] || continue
        read -r recorded <"$cache/described"
        describe_cache "$cache"
        [[ $recorded == "$described" ]] && return
    done
    cache=
    return 1
}

# Records a job of one API, in which only the methods that are marked as hot are compiled.
train_ranks() { # API NAME-OF-ITS-LISTS CACHE [OPTION OF THE RANK [OPTION OF MPIRUN...]]
    (run_tool "${@:5}" "${job[@]}" --api "$1" "${rank[@]}" $4 -XX:+AOTRecordTraining -Xcomp -XX:TieredStopAtLevel=3 \
        -XX:C1InlineStackLimit=16 -XX:-C1Profile{Calls,VirtualCalls,InlinedCalls,Branches,Checkcasts} \
        -XX:CompileCommandFile="$2-training.commands" -XX:AOTCacheOutput="$3.aot" $probe "$2"-training.{classes,methods} \
        : -np "${other_ranks:-1}" java -cp "$lib/mpi-api.jar" $probe)
}

# Runs small jobs while the JVMs record which classes they load. A JVM loads all that its cache holds, so compiling a
# source file has a cache of its own. So have modular programs, whose classes come from the module path; programs for
# MPJ Express, whose package mpi is another; heaps of 32 GiB or more, whose references are wider; and jobs on
# several hosts, which are only posed here.
train() { # in a scratch directory
    local rank=(java "${cache_options[@]}") probe=mpi.TrainingRun
    unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS CLASSPATH MPIEXEC_TIMEOUT "${!OMPI_@}" "${!SLURM_@}" \
        "${!PBS_@}" "${!LSB_@}" PE_HOSTFILE
    printf '%s\n' 'btl = self,sm,tcp' >training.conf
    export OMPI_MCA_mca_base_param_files=training.conf
    local job=(-Dverbena.training=true io.verbena.launcher.Mpirun --timeout 240 --host localhost:2 --oversubscribe -np 1)
    echo 'void main() { List.of(1.0).forEach(x -> { for (int i = 0; i < x; i++) IO.print("" + mpi.MPI.class); }); }' >Source.java
    (run_tool "${cache_options[@]}" -XX:AOTCacheOutput=source.aot "${job[@]}" Source.java) &
    (run_tool "${job[@]:1}" "${rank[@]}" -XX:-AOTClassLinking -XX:AOTCacheOutput=modules.aot -p "$lib/mpi-api.jar" \
        -m io.verbena.mpi/$probe : -np 1 java $probe) &
    (run_tool io.verbena.launcher.program.HotMethods MPJ) && train_ranks mpj mpj mpj '' &&
        train_ranks mpj mpj mpj-wide -XX:-UseCompressedOops &
    (run_tool io.verbena.launcher.program.HotMethods OPENMPI) && {
        OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_mpi_posed_hosts=a,b,a,b other_ranks=3 \
            train_ranks auto rank rank-hosts '' &
        train_ranks auto rank rank '' "${cache_options[@]}" -XX:AOTCacheOutput=launcher.aot &&
            train_ranks auto rank rank-wide -XX:-UseCompressedOops
    }
    wait
}

# Makes a directory, which is a lock on every file system. One that a killed process has left is taken over.
lock_cache() { # DIRECTORY
    [[ -n $(find "$1" -maxdepth 0 -mmin +15) ]] && mv -T "$1" "$1.$HOSTNAME.$$" && rm -rf "$1.$HOSTNAME.$$"
    mkdir "$1"
}

make_cache() { # fails if there is no place for one, or another process is making it
    local place
    for place in "${cache_places[@]}"; do
        mkdir -p "$place/${cache_name%/*}" 2>/dev/null && [[ -w $place/${cache_name%/*} ]] || continue
        (
            made=$place/$cache_name scratch=$place/$cache_name.making
            lock_cache "$scratch" || exit
            trap 'rm -rf "$scratch"' EXIT
            find_cache && exit
            mkdir "$scratch/run" "$scratch/cache" && cd "$scratch/run" || exit
            (train) </dev/null >../cache/training.log 2>&1
            mv ./*.aot {rank,mpj}.{classes,commands} ../cache
            # Written even if the training failed, which then is not tried again.
            describe_cache ../cache
            echo "$described" >../cache/described
            chmod -R a+rX ../cache
            [[ -e $made ]] && mv -T "$made" ../damaged
            mv -T ../cache "$made" && cd "$place" || exit
            # Beside the jars, the others are for jars that are gone. In a home, they may be for another host's.
            [[ $place == "${cache_places[0]}" ]] || exit
            for other in *; do [[ $other == "${cache_name%/*}" ]] || rm -rf -- "$other"; done
        ) 2>/dev/null
        find_cache
        return
    done
    return 1
}
