package org.kmrank.engine.cuda.runtime;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Makes one of JCuda's Linux libraries, which are built for CUDA 12, ask for another CUDA's.
 *
 * <p>A symbolic link would not do: each symbol has a version named after its library, and the loader checks that name
 * and its hash. Old and new names are equally long, so they are overwritten in place. The list of needed libraries
 * points to the same strings as the table of needed versions, which is the one walked here. The calls that kmrank makes
 * are the same in both versions. Some others are gone, so all become weak symbols, which may be absent even where
 * {@code LD_BIND_NOW} has the loader look for them at once.
 */
final class CudaVersionPatch {
    // Offsets in the structures Elf64_Ehdr, Elf64_Shdr, Elf64_Sym, Elf64_Verneed and Elf64_Vernaux of <elf.h>.
    private static final int E_SHOFF = 40;
    private static final int E_SHENTSIZE = 58;
    private static final int E_SHNUM = 60;
    private static final int SH_TYPE = 4;
    private static final int SH_OFFSET = 24;
    private static final int SH_SIZE = 32;
    private static final int SH_LINK = 40;
    private static final int SH_INFO = 44;
    private static final int ST_INFO = 4;
    private static final int ST_SHNDX = 6;
    private static final int VN_CNT = 2;
    private static final int VN_FILE = 4;
    private static final int VN_AUX = 8;
    private static final int VN_NEXT = 12;
    private static final int VNA_HASH = 0;
    private static final int VNA_NAME = 8;
    private static final int VNA_NEXT = 12;
    private static final int SYMBOL_BYTES = 24;
    private static final byte GLOBAL_FUNCTION = 0x12;
    private static final byte WEAK_FUNCTION = 0x22;
    private static final int SHT_DYNSYM = 11;
    private static final int SHT_GNU_VERNEED = 0x6ffffffe;

    private final ByteBuffer elf;
    private final Map<String, String> newNames;

    private CudaVersionPatch(byte[] library, Map<String, String> newNames) {
        this.elf = ByteBuffer.wrap(library).order(ByteOrder.LITTLE_ENDIAN);
        this.newNames = newNames;
    }

    /** Changes the library in place. */
    static void apply(byte[] library, int fromCuda, int toCuda) {
        Map<String, String> newNames = Library.REQUIRED.stream()
                .collect(Collectors.toMap(needed -> needed.soname(fromCuda), needed -> needed.soname(toCuda)));
        new CudaVersionPatch(library, newNames).renameAll();
    }

    private void renameAll() {
        for (int index = 0; index < elf.getShort(E_SHNUM); index++) {
            int section = sectionHeader(index);
            if (elf.getInt(section + SH_TYPE) == SHT_GNU_VERNEED) {
                int strings = contentOf(sectionHeader(elf.getInt(section + SH_LINK)));
                int need = contentOf(section);
                for (int left = elf.getInt(section + SH_INFO); left > 0; left--) {
                    renameNeed(need, strings);
                    need += elf.getInt(need + VN_NEXT);
                }
            } else if (elf.getInt(section + SH_TYPE) == SHT_DYNSYM) {
                weakenImports(contentOf(section), elf.getLong(section + SH_SIZE));
            }
        }
    }

    private void weakenImports(int symbols, long bytes) {
        for (int symbol = symbols; symbol < symbols + bytes; symbol += SYMBOL_BYTES) {
            if (elf.getShort(symbol + ST_SHNDX) == 0 && elf.get(symbol + ST_INFO) == GLOBAL_FUNCTION) {
                elf.put(symbol + ST_INFO, WEAK_FUNCTION);
            }
        }
    }

    private void renameNeed(int need, int strings) {
        rename(strings + elf.getInt(need + VN_FILE));
        int version = need + elf.getInt(need + VN_AUX);
        for (int left = elf.getShort(need + VN_CNT); left > 0; left--) {
            int name = strings + elf.getInt(version + VNA_NAME);
            rename(name);
            elf.putInt(version + VNA_HASH, hash(stringAt(name)));
            version += elf.getInt(version + VNA_NEXT);
        }
    }

    private void rename(int position) {
        String name = stringAt(position);
        elf.put(position, newNames.getOrDefault(name, name).getBytes(StandardCharsets.US_ASCII));
    }

    private int sectionHeader(int index) {
        return (int) elf.getLong(E_SHOFF) + index * elf.getShort(E_SHENTSIZE);
    }

    private int contentOf(int sectionHeader) {
        return (int) elf.getLong(sectionHeader + SH_OFFSET);
    }

    private String stringAt(int position) {
        StringBuilder text = new StringBuilder();
        while (elf.get(position + text.length()) != 0) {
            text.append((char) elf.get(position + text.length()));
        }
        return text.toString();
    }

    /** The hash function of the System V ABI. */
    private static int hash(String name) {
        return name.chars().reduce(0, (hash, letter) -> {
            int shifted = (hash << 4) + letter;
            return (shifted ^ ((shifted >>> 24) & 0xf0)) & 0x0fffffff;
        });
    }
}
