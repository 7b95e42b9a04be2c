import VaultSystem

/// Colour, on a terminal that wants it. Elsewhere text passes unchanged.
struct Style {
    let isOn: Bool

    init(for file: File, variables: Variables) {
        isOn = file.isTerminal && !variables.isSet("NO_COLOR") && variables["TERM"] != "dumb"
    }

    func bold(_ text: String) -> String { paint(text, 1) }
    func dim(_ text: String) -> String { paint(text, 2) }
    func red(_ text: String) -> String { paint(text, 31) }
    func green(_ text: String) -> String { paint(text, 32) }
    func yellow(_ text: String) -> String { paint(text, 33) }

    private func paint(_ text: String, _ code: Int) -> String {
        isOn && !text.isEmpty ? "\u{1b}[\(code)m\(text)\u{1b}[0m" : text
    }
}
