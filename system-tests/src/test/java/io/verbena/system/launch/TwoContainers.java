package io.verbena.system.launch;

import com.github.dockerjava.api.DockerClient;
import io.verbena.system.harness.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.UUID;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.BindMode;
import org.testcontainers.containers.Container;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.images.builder.ImageFromDockerfile;
import org.testcontainers.utility.DockerImageName;

/**
 * Runs a job over ssh across two containers, and passes on its output and status. A program of its own, since
 * Testcontainers takes its engine from the environment.
 *
 * <p>No image is pulled: the containers are a skeleton into which this machine's /usr and Verbena are bound.
 */
final class TwoContainers {
    private static final String SKELETON = """
            mkdir -p root/etc/ssh root/root/.ssh root/usr root/tmp root/run; cd root; chmod 1777 tmp
            for directory in bin sbin lib lib64; do ln -s usr/$directory .; done
            printf '%s\\n' root:x:0:0::/root:/bin/sh sshd:x:100:100::/:/bin/false >etc/passwd
            ssh-keygen -q -t ed25519 -N '' -f etc/ssh/ssh_host_ed25519_key
            ssh-keygen -q -t ed25519 -N '' -f root/.ssh/id_ed25519
            cp root/.ssh/id_ed25519.pub root/.ssh/authorized_keys
            echo "* $(cat etc/ssh/ssh_host_ed25519_key.pub)" >root/.ssh/known_hosts
            echo StrictModes no >etc/ssh/sshd_config
            cp -a /etc/java-* etc 2>/dev/null || true
            tar --owner=0 --group=0 -cf ../skeleton.tar .
            """;

    private TwoContainers() {}

    /** Takes the checkout and an empty directory. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        String root = arguments[0];
        Path scratch = Path.of(arguments[1]);
        Command.of("sh", "-ec", SKELETON).in(scratch).run().assertHealthy();
        DockerClient engine = DockerClientFactory.instance().client();
        String image = "localhost/verbena-test:" + UUID.randomUUID();
        new ImageFromDockerfile(image, false)
                .withFileFromString("Dockerfile", "FROM scratch\nADD skeleton.tar /\n")
                .withFileFromPath("skeleton.tar", scratch.resolve("skeleton.tar"))
                .get();
        Container.ExecResult job;
        try (Network network = Network.newNetwork();
                GenericContainer<?> first = host("first", image, network, root);
                GenericContainer<?> second = host("second", image, network, root)) {
            first.start();
            second.start();
            job = first.execInContainer(
                    "sh",
                    "-ec",
                    "cd /tmp; cp \"$0/examples/Ring.java\" .;"
                            + " \"$0/bin/mpirun\" --timeout 120 --host first:2,second --report-transports Ring.java",
                    root);
        } finally {
            engine.removeImageCmd(image).withForce(true).exec();
        }
        System.out.print(job.getStdout());
        System.err.print(job.getStderr());
        System.exit(job.getExitCode());
    }

    private static GenericContainer<?> host(String name, String image, Network network, String root) {
        GenericContainer<?> container = new GenericContainer<>(DockerImageName.parse(image));
        String jdk = System.getProperty("java.home");
        for (String shared : new TreeSet<>(List.of("/usr", root, jdk.startsWith("/usr/") ? "/usr" : jdk))) {
            container.withFileSystemBind(shared, shared, BindMode.READ_ONLY);
        }
        return container
                .withImagePullPolicy(_ -> false)
                .withNetwork(network)
                .withNetworkAliases(name)
                .withCreateContainerCmdModifier(command -> command.withHostName(name))
                .withEnv(Map.of("JAVA_HOME", jdk, "PATH", "/usr/bin:/usr/sbin"))
                .withCommand("/bin/sh", "-c", "mkdir -p /run/sshd && exec /usr/sbin/sshd -D -e")
                .waitingFor(Wait.forLogMessage("(?s).*listening.*", 1).withStartupTimeout(Duration.ofMinutes(2)));
    }
}
