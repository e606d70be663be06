package org.kmrank.io.results;

import java.util.Map;

/**
 * What it takes to repeat a run, and to tell whether the repeat agrees.
 *
 * @param version of kmrank
 * @param inputs by the name of the option that gave each, or {@code file} for the table
 * @param settings by the option's name: a number, a text, a flag, a list of texts, or null if it was not set
 * @param device as the back end describes itself, starting with its kind
 * @param results the SHA-256 of each table, by its file's name
 */
public record Run(
        String version,
        String command,
        Map<String, Input> inputs,
        Map<String, ?> settings,
        String device,
        Map<String, String> results) {
    /**
     * A file that the run read.
     *
     * @param path as it was typed
     * @param fromResults the path from the folder of results, which holds when the two are moved together
     */
    public record Input(String path, String fromResults, String sha256) {}

    /** The kind of back end that ran: cpu or cuda. */
    public String backend() {
        return backendOf(device);
    }

    static String backendOf(String device) {
        return device.split(" ", 2)[0];
    }
}
