# Sourced by every command in this directory: finds the JDK and the jars, and runs a main class.

root=${BASH_SOURCE[0]%/bin/common.bash}
source "$root/bin/cache.bash"

fail() { # WHAT FIX
    printf '%s: %s\n  Fix:   %s\n' "${0##*/}" "$1" "$2" >&2
    exit 1
}

is_recent_jdk() { # DIRECTORY
    local line
    [[ -x $1/bin/java && -x $1/bin/javac && -r $1/release ]] || return 1
    while read -r line; do
        [[ $line =~ ^JAVA_VERSION=\"([0-9]+) ]] && ((BASH_REMATCH[1] >= 25)) && return
    done <"$1/release"
    return 1
}

find_jdk() { # [DIRECTORY TO TRY FIRST]; sets jdk
    if [[ -n ${VERBENA_JAVA_HOME-} ]]; then
        jdk=$VERBENA_JAVA_HOME
        is_recent_jdk "$jdk" && return
        fail "VERBENA_JAVA_HOME is $jdk on host $HOSTNAME, and that is no JDK 25 or later." \
            "Point it at one, or unset it to have one looked for."
    fi
    for jdk in "${1-}" "${JAVA_HOME-}"; do
        [[ -n $jdk ]] && is_recent_jdk "$jdk" && return
    done
    if hash java 2>/dev/null; then
        jdk=$(readlink -f "${BASH_CMDS[java]}") && jdk=${jdk%/bin/java} && is_recent_jdk "$jdk" && return
    fi
    for jdk in /usr/lib{,64}/jvm/* /usr/java/* /opt/{,java/,jdk/}* /usr/local/* ~/.jdks/*{,/lib/jvm} \
        "${SDKMAN_DIR:-${HOME-}/.sdkman}"/candidates/java/* "${CONDA_PREFIX-}"/lib/jvm; do
        is_recent_jdk "$jdk" && return
    done
    fail "Verbena needs JDK 25 or later, and finds none on host $HOSTNAME." "$(how_to_get_jdk)"
}

how_to_get_jdk() {
    local ID= VERSION_ID= next=$'\n         '
    [[ -r /etc/os-release ]] && source /etc/os-release
    # Debian has had the package since version 13. Its testing and unstable have no number.
    if [[ $ID == debian ]] && ((${VERSION_ID:-13} >= 13)); then
        echo "Run this, and try again:$next  sudo apt update && sudo apt install -y openjdk-25-jdk-headless maven"
    else
        echo "Run this, with micromamba, mamba or conda, and try again:$next  micromamba create -y -p ~/.jdks/25 -c conda-forge openjdk=25"
        echo "${next:1}Or unpack any JDK 25, such as Eclipse Temurin, in ~/.jdks."
    fi
    echo "${next:1}If you have one elsewhere, set JAVA_HOME to it."
}

is_built() {
    local module sources=("$root/pom.xml")
    [[ -e $lib/.built ]] || return 1
    for module in "$root"/{mca-params,platform,mpi-{spi,runtime,api,mpj},btl-*,pml-*,coll-*,launcher,fabric,dist}; do
        sources+=("$module/pom.xml" "$module/src/main")
    done
    [[ -z $(find "${sources[@]}" -newer "$lib/.built" -print -quit 2>/dev/null) ]]
}

build() {
    local log=$root/dist/target/build.log
    hash mvn 2>/dev/null || fail "this checkout must be built first, and Maven is not on the PATH." "Install it; on Debian, run sudo apt install maven."
    [[ -t 2 ]] && echo "${0##*/}: building Verbena; later runs start at once" >&2
    mkdir -p "$root/dist/target"
    (cd "$root" && JAVA_HOME=$jdk mvn --batch-mode --quiet -Dmaven.test.skip -Dverbena.quick --projects dist --also-make package) \
        </dev/null >"$log" 2>&1 9<&- && return
    tail -n 30 "$log" >&2
    fail "the build failed." "Mend what Maven reports above. Its whole output is in $log."
}

find_library() { # sets lib; in a checkout, builds what is missing or older than its sources
    lib=$root/lib
    [[ -e $lib/launcher.jar ]] && return
    lib=$root/dist/target/lib
    if [[ -z ${VERBENA_NO_BUILD-} && -w $root/dist ]] && ! is_built; then
        { flock 9; is_built || build; } 9<"$root/pom.xml"
    fi
    [[ -e $lib/launcher.jar ]] || fail "Verbena is not built in $root on host $HOSTNAME." \
        "Run mvn -DskipTests package there, as a user who may write to it."
}

list_jars() { # openmpi|mpj; sets jars to a class path that has only that API
    local jar other=mpi-mpj.jar
    [[ $1 == mpj ]] && other=mpi-api.jar
    jars=
    for jar in "$lib"/*.jar; do
        [[ ${jar##*/} == "$other" || ${jar##*/} == mp[ij].jar ]] || jars+=${jars:+:}$jar
    done
}

# In the C locale, and in one that is not installed, a JVM turns every byte above 127 of its arguments into "?".
use_unicode() {
    [[ $'\xc3\xa9' == ? || $'\xe9' == [[:alpha:]] ]] || export LC_ALL=C.UTF-8
}

prepare() { # [JDK TO TRY FIRST]
    find_jdk "$@"
    find_library
    find_cache
    use_unicode
}

# Where the user exports a name that these scripts use too, such as root or name, the ranks must get the user's value.
become() { # COMMAND...; replaces this shell
    mapfile -d '' </proc/self/environ
    for REPLY in "${MAPFILE[@]}"; do
        [[ $REPLY =~ ^[[:lower:]][[:lower:]_]*= ]] && unset -v "${REPLY%%=*}" && export "$REPLY"
    done 2>/dev/null
    exec "$@"
}

run_tool() { # MAIN-CLASS ARGUMENT...; replaces this shell
    local name cached=()
    # These are meant for the application's JVMs. The launcher gives them back under their own names.
    for name in JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS; do
        [[ -n ${!name+set} ]] && export "VERBENA_KEPT_$name=${!name}" && unset "$name"
    done
    if [[ -n $cache ]]; then
        cached=(-XX:AOTCache="$cache/${tool_cache-launcher}.aot")
        [[ -r $cache/rank.aot ]] && cached+=(-Dverbena.rankCache="$cache/rank.aot")
    fi
    list_jars openmpi
    become "$jdk/bin/java" "${cached[@]}" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xms16m \
        -Xlog:disable --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow \
        -Djdk.reflect.useNativeAccessorOnly=true -Dverbena.home="$root" -Dverbena.lib="$lib" -cp "$jars" "$@"
}
