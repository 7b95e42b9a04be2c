import TestSupport
import Testing

/// The examples of one page of the manual, so that tests can run them as written.
struct ManualPage {
    /// The fenced blocks under each second-level heading that has any.
    private(set) var blocks: [String: [String]] = [:]

    init(_ name: String) throws {
        for section in try Sandbox().text(Project.root + "/docs/" + name).split(separator: "\n## ") {
            let fenced = section.split(separator: "```").enumerated().filter { $0.offset % 2 == 1 }
            guard !fenced.isEmpty else { continue }
            blocks[String(section.prefix { $0 != "\n" })] = fenced.map {
                String($0.element.drop { $0 != "\n" }.dropFirst())
            }
        }
    }

    func block(_ heading: String, _ index: Int = 0) throws -> String {
        try #require(blocks[heading]?.dropFirst(index).first, "no example \(index) under \(heading)")
    }

    @discardableResult
    func run(_ heading: String, _ index: Int = 0, on box: Sandbox) throws -> Outcome {
        try box.shell(block(heading, index)).succeed()
    }
}
