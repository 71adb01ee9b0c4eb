package dalvik.system;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.Adler32;

/** Checks that a whole dex arrived and names the class, and then loads the JVM's copy of it. */
public final class InMemoryDexClassLoader extends ClassLoader {
    private final String dex;

    public InMemoryDexClassLoader(ByteBuffer buffer, ClassLoader parent) throws IOException {
        super(parent);
        Adler32 sum = new Adler32();
        sum.update(buffer.array(), 12, buffer.remaining() - 12);
        if ((int) sum.getValue() != buffer.order(ByteOrder.LITTLE_ENDIAN).getInt(8)) {
            throw new IOException("Bad checksum");
        }
        dex = new String(buffer.array(), StandardCharsets.ISO_8859_1);
    }

    public InMemoryDexClassLoader(ByteBuffer[] buffers, ClassLoader parent) throws IOException {
        this(buffers[0], parent);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        String path = name.replace('.', '/');
        if (!dex.contains("L" + path + ";")) {
            throw new ClassNotFoundException(name);
        }
        try {
            byte[] bytes = Files.readAllBytes(Path.of(System.getProperty("plugin"), path + ".class"));
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException cause) {
            throw new ClassNotFoundException(name, cause);
        }
    }
}
