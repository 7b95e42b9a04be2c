/// What was skipped, changed or looks wrong. Each topic is cut off with a count, so that a large file cannot flood a
/// terminal, nor one kind of warning hide another.
struct Warnings: Sendable {
    enum Topic: Int, CaseIterable {
        case skipped, changed, odd
        /// The value or the name may not be the one that the source meant.
        case doubtful

        fileprivate var mostShown: Int { self == .skipped || self == .doubtful ? 50 : 10 }

        fileprivate var summary: String {
            switch self {
            case .skipped: "were skipped"
            case .changed: "were renamed or tidied"
            case .odd: "look odd"
            case .doubtful: "may be misread"
            }
        }
    }

    /// The file that is being read, which each warning names.
    var source: String?
    var ignored: Topic?
    private var shown: [String] = []
    private var counts = Topic.allCases.map { _ in 0 }

    mutating func add(_ topic: Topic, line: Int? = nil, _ text: @autoclosure () -> String) {
        guard topic != ignored else { return }
        counts[topic.rawValue] += 1
        guard counts[topic.rawValue] <= topic.mostShown else { return }
        shown.append((source.map { "\($0): " } ?? "") + (line.map { "line \($0): " } ?? "") + text())
    }

    var lines: [String] {
        shown
            + zip(Topic.allCases, counts).filter { $1 > $0.mostShown }.map { "\($1 - $0.mostShown) more \($0.summary)" }
    }
}
