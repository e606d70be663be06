package org.kmrank.report;

import java.util.List;

/**
 * The top of a page.
 *
 * @param basis the samples and genes that the answer rests on
 * @param cautions what to distrust
 */
record Summary(String title, String question, String answer, String basis, List<String> cautions) {}
