extension Manual {
    /// The man page. It has no date, so that a build can be repeated.
    var roff: String {
        let name = Self.escaped(program)
        var lines = [
            ".TH \"\(Self.escaped(program.uppercased()))\" 1 \"\" \"\(name) \(Program.version)\" \"User Commands\"",
            ".nh", ".ad l", ".SH NAME", "\(name) \\- \(HelpText.tagline)", ".SH SYNOPSIS",
            "\\fB\(name)\\fR COMMAND [OPTIONS] [ARGUMENTS]",
        ]
        for block in blocks {
            switch block {
            case .section(let title): lines.append(".SH " + Self.escaped(title.uppercased()))
            case .command(let name): lines.append(".SS " + Self.escaped(name))
            case .paragraphs(let text):
                lines.append(".PP")
                lines += text.split(separator: "\n", omittingEmptySubsequences: false).map {
                    $0.isEmpty ? ".PP" : Self.escaped($0)
                }
            case .shellLines(let code): lines += code.flatMap { [".IP \"\" 4", "\\fB\(Self.escaped($0))\\fR"] }
            case .definitions(_, let rows):
                lines += rows.flatMap { [".TP", "\\fB\(Self.escaped($0.term))\\fR", Self.escaped($0.meaning)] }
            }
        }
        return lines.joined(separator: "\n") + "\n"
    }

    /// Left alone, roff turns several ASCII marks into typographic ones, which a shell would not take.
    private static func escaped(_ text: some StringProtocol) -> String {
        let marks: [Unicode.Scalar: String] = [
            "\\": "\\e", "-": "\\-", "'": "\\(aq", "`": "\\(ga", "\"": "\\(dq", "~": "\\(ti", "^": "\\(ha", "…": "...",
        ]
        let parts = text.unicodeScalars.map { scalar in
            if let mark = marks[scalar] { return mark }
            guard scalar.value < 0x20 || scalar.value > 0x7e else { return String(scalar) }
            let digits = String(scalar.value, radix: 16, uppercase: true)
            return "\\[u\(String(repeating: "0", count: max(0, 4 - digits.count)))\(digits)]"
        }
        return (parts.first?.first == "." ? "\\&" : "") + parts.joined()
    }
}
