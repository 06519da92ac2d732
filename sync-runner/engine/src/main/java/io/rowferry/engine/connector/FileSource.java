package io.rowferry.engine.connector;

import java.util.List;
import java.util.Optional;

/** A source whose extracts are {@link FileSet}s. */
public interface FileSource extends TableSource {
    /** The files that a glob matches now, in the order of their paths. */
    List<StoredFile> list(String glob);

    /** Fails if the files that a glob has matched are known to be only a part of one result. */
    void requireComplete(String glob, List<StoredFile> files);

    /** The checksum of all the file's bytes, if a snapshot has read them all. */
    Optional<Long> checksum(StoredFile file);

    /** Reads the file for that checksum. */
    long readChecksum(StoredFile file);

    /** Stands for the file's content, and is cheap for a file of any size. */
    String fingerprint(StoredFile file);
}
