import VaultCore
import VaultText

/// The variables of `.env` files, each read over the ones before. Nothing in them is ever run.
package struct DotEnv: Sendable {
    /// Without one, a line that could well mean two values is refused.
    package enum Dialect: String, CaseIterable, Sendable { case compose, literal }

    /// A part of a value that a reference stood for.
    package struct Fill: Equatable, Sendable {
        package let range: Range<Int>
        package let name: String
        /// Its place in `assignments`, or nil if it came from the shell.
        package let assignment: Int?
    }

    package struct Assignment: Equatable, Sendable, CustomReflectable {
        package let name: String
        package let value: Bytes
        package let line: Int
        package var source = ""
        package var fills: [Fill] = []

        package var customMirror: Mirror { Mirror(self, children: ["name": name, "line": line]) }
    }

    /// Those that a later one overrides are still here, since a value may refer to them.
    package private(set) var assignments: [Assignment] = []
    let dialect: Dialect?
    let isForRun: Bool
    private let inherited: [Bytes]
    var findings = Warnings()
    private(set) var latest: [String: Int] = [:]
    private var firsts: [Int] = []
    private(set) var filledSize = 0

    /// `inherited` holds `NAME=value` items. They fill in only what the files do not set, though Compose would let
    /// them win: a shell that has loaded one environment must not put its passwords into another.
    /// With `isForRun`, a `vault://` in a value will be resolved, and nothing is said of how other programs read a line.
    package init(dialect: Dialect? = nil, inherited: [Bytes] = [], isForRun: Bool = false) {
        self.dialect = dialect
        self.inherited = inherited
        self.isForRun = isForRun
        findings.ignored = isForRun ? .doubtful : nil
    }

    package init(_ bytes: Bytes, dialect: Dialect? = nil) throws(ImportError) {
        self.init(dialect: dialect)
        try read(bytes, from: nil)
    }

    /// Each name once, in the order of first appearance, with its last value.
    package var variables: [Assignment] {
        firsts.count == assignments.count ? assignments : firsts.compactMap { self[assignments[$0].name] }
    }
    package var warnings: [String] { findings.lines }
    package subscript(name: String) -> Assignment? { latest[name].map { assignments[$0] } }

    /// Takes any encoding that `import` does. `source` is what errors and warnings call the file.
    package mutating func read(_ bytes: Bytes, from source: String?) throws(ImportError) {
        findings.source = source
        do { try read(text: decoded(bytes)) } catch { throw ImportError(from: error).from(source) }
    }

    mutating func read(text: Bytes) throws {
        var scanner = DotEnvScanner(text, dialect: dialect)
        while let statement = try scanner.next() {
            if let remark = statement.remark { findings.add(.doubtful, line: statement.line, remark) }
            guard let text = statement.text else {
                try readNameAlone(statement)
                continue
            }
            var assignment = Assignment(name: statement.name, value: text, line: statement.line)
            if text.contains(.dollar) {
                var warnings: [(Warnings.Topic, String)] = []
                (assignment, warnings) = try Expansion.of(statement, text: text, in: self)
                for (topic, warning) in warnings { findings.add(topic, line: statement.line, warning) }
            }
            try add(assignment)
        }
    }

    mutating func add(_ new: Assignment) throws {
        var assignment = new
        assignment.source = findings.source ?? ""
        try checked(line: new.line, Limit.entries.check(assignments.count + 1))
        if let index = latest.updateValue(assignments.count, forKey: new.name) {
            if case let earlier = assignments[index], earlier.source == assignment.source {
                let warning = "skipped '\(new.name.asLabel)', which line \(new.line) sets again"
                if !new.fills.contains(where: { $0.assignment == index }) {
                    findings.add(.skipped, line: earlier.line, warning)
                }
            }
        } else {
            firsts.append(assignments.count)
        }
        for fill in new.fills {
            filledSize += fill.range.count
            guard fill.assignment == nil else { continue }
            findings.add(.doubtful, line: new.line, "takes the value that \(fill.name) has in this shell now")
        }
        assignments.append(assignment)
    }

    /// Whoever sets a variable, such as a pull request's title in CI, must not get to name a secret by it.
    func inheritedValue(of name: String) -> Bytes? {
        let start = Bytes("\(name)=".utf8)
        let item = inherited.first { $0.starts(with: start) && !(isForRun && $0.holds("vault://")) }
        return item.map { Bytes($0.dropFirst(start.count)) }
    }

    /// Compose takes such a variable from the shell. A lone word may be a stray secret, so no warning repeats it.
    private mutating func readNameAlone(_ statement: DotEnvScanner.Statement) throws {
        let name = statement.name
        if !statement.isUnset, dialect != .literal, self[name] == nil, let value = inheritedValue(of: name) {
            let fill = Fill(range: value.indices, name: name, assignment: nil)
            try add(Assignment(name: name, value: value, line: statement.line, fills: [fill]))
        } else if statement.isUnset == (self[name] != nil) {
            findings.add(.skipped, line: statement.line, "skipped a name without a value")
        }
    }

    /// Decoding turns CRLF into LF, also between quotes, where Compose keeps it and `vault env` means it.
    private func decoded(_ bytes: Bytes) throws -> Bytes {
        try Limit.importBytes.check(bytes.count)
        if EnvFile.isVerbatim(bytes) { return bytes }
        let text = try TextDecoding.decode(bytes)
        return dialect == .compose && bytes.contains(.lineFeed) && !bytes.contains(.nul) ? bytes : text
    }
}
