package org.example.mailbox;

import io.verbena.mca.Param;
import io.verbena.mca.Settings;
import io.verbena.spi.btl.Btl;
import io.verbena.spi.btl.BtlComponent;
import io.verbena.spi.btl.FragmentHandler;
import io.verbena.spi.job.ProcessContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Declares a toy BTL that carries fragments as files in a folder that all ranks share. */
public final class MailboxComponent implements BtlComponent {
    static final Param<String> FOLDER =
            Param.string("btl_mailbox_folder").level(1).help("The folder in which ranks leave fragments.");
    static final Param<Long> FRAGMENT_SIZE = Param.size("btl_mailbox_fragment_size")
            .defaultValue("64k")
            .range("1k", "16m")
            .level(4)
            .help("Most bytes in one file.");

    @Override
    public String name() {
        return "mailbox";
    }

    @Override
    public List<Param<?>> parameters() {
        return List.of(FOLDER, FRAGMENT_SIZE);
    }

    @Override
    public int priority(Settings settings) {
        return 1;
    }

    @Override
    public Reach reach() {
        return Reach.NETWORK;
    }

    @Override
    public Optional<String> unavailable(Settings settings) {
        boolean usable = settings.isSet(FOLDER) && Files.isDirectory(Path.of(settings.get(FOLDER)));
        return usable ? Optional.empty() : Optional.of(FOLDER + " names no folder");
    }

    @Override
    public List<? extends Btl> open(ProcessContext context, FragmentHandler handler) {
        return List.of(new MailboxBtl(context, handler));
    }
}
