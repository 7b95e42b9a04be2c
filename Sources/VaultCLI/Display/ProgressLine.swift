import VaultSystem
import VaultText

/// One line on standard error that shows how far long work has come. It appears only on a terminal, and only once
/// the work has taken a moment.
final class ProgressLine {
    private let title: String
    private let isShown = File.standardError.isTerminal
    private var nextDraw = Clock.elapsedMilliseconds() + 300
    private var isDrawn = false

    init(_ title: String) { self.title = title }

    deinit { finish() }

    /// `total` is nil where it is not known.
    func update(_ done: Int, of total: Int? = nil) {
        guard isShown, case let now = Clock.elapsedMilliseconds(), now >= nextDraw else { return }
        nextDraw = now + 100
        isDrawn = true
        draw("\(title) \(done)" + (total.map { "/\($0)" } ?? ""))
    }

    func finish() {
        if isDrawn { draw("") }
        isDrawn = false
    }

    private func draw(_ text: String) { try? File.standardError.write(Bytes("\r\u{1b}[K\(text)".utf8)) }
}
