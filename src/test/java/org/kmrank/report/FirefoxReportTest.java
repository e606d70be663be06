package org.kmrank.report;

import java.nio.file.Path;

class FirefoxReportTest extends ReportContract {
    @Override
    Browser start(Path downloads) {
        return Browser.firefox(downloads);
    }
}
