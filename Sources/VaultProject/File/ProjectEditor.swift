import VaultText

/// A `vault.yaml` that is being changed. Each step is read back, so `file` is always what `text` says.
///
/// An `environment` of nil is the top of the file. Where environments share lines through an anchor, a change to one
/// reaches the others: `VariablePlan` sees to that.
package struct ProjectEditor {
    package let original: Bytes
    package private(set) var text: Bytes
    package private(set) var file: ProjectFile

    package init(_ text: Bytes, path: String) throws(ProjectError) {
        file = try ProjectFile(parsing: text, path: path)
        original = text
        self.text = text
    }

    package var hasChanges: Bool { text != original }

    /// Adds an environment after the others, with no lines of its own.
    package mutating func addEnvironment(_ name: String, extending base: String? = nil) throws(ProjectError) {
        let known = file.environmentNames
        guard !known.contains(name) else { throw .environmentExists(name: name, path: file.path) }
        if let base { _ = try file.environment(named: base) }
        // A `default` alone names an environment too, but only while none is listed.
        let root = try? YAMLReader.documents(in: text, within: ProjectFile.limits).first { !$0.isNull }
        let unlisted = known.filter { root?["environments"]?[$0] == nil }.map { ($0, YAMLValue.map([])) }
        let added = unlisted + [(name, .map(base.map { [("extends", .text($0))] } ?? []))]
        try edit(about: []) { editor throws(YAMLError) in try editor.setting(added, in: ["environments"], atEnd: true) }
        guard file.environmentNames == known + [name] else { throw .cannotEdit(path: file.path) }
    }

    /// Gives variables their lines under `vars`, or `files`. A `text` is what the file is to say: a setting,
    /// `vault://REFERENCE`, or text with placeholders.
    package mutating func bind(_ lines: [(name: String, text: String)], in environment: String?, asFiles: Bool = false)
        throws(ProjectError)
    {
        let lines = missing(of: lines, in: environment, asFiles: asFiles)
        guard !lines.isEmpty else { return }
        let names = Set(lines.map(\.name))
        try remove(names, from: asFiles ? .vars : .files, in: environment)
        try remove(names, from: .omit, in: environment)
        let path = Self.path(of: environment) + [(asFiles ? Key.files : .vars).rawValue]
        try edit(about: names) { editor throws(YAMLError) in
            try editor.setting(lines.map { ($0.name, .text($0.text)) }, in: path)
        }
        guard missing(of: lines, in: environment, asFiles: asFiles).isEmpty else { throw .cannotEdit(path: file.path) }
    }

    /// Takes away the variables' own lines and requirements. What an alias brings in stays.
    package mutating func unbind(_ names: Set<String>, in environment: String?) throws(ProjectError) {
        for key in [Key.vars, .files, .require] { try remove(names, from: key, in: environment) }
    }

    /// Keeps the environment from getting these variables from anywhere.
    package mutating func omit(_ names: Set<String>, in environment: String) throws(ProjectError) {
        let added = names.subtracting(self.names(under: .omit, in: environment)).sorted()
        guard !added.isEmpty else { return }
        let path = Self.path(of: environment)
        try edit(about: names) { editor throws(YAMLError) in
            try editor.appending(added, to: Key.omit.rawValue, in: path)
        }
    }

    enum Key: String { case vars, files, require, omit }

    mutating func remove(_ names: Set<String>, from key: Key, in environment: String?) throws(ProjectError) {
        guard !names.isDisjoint(with: self.names(under: key, in: environment)) else { return }
        try edit(about: names) { $0.removing(names, from: key.rawValue, in: Self.path(of: environment)) }
    }

    private func names(under key: Key, in environment: String?) -> [String] {
        let section = file.ownSection(of: environment)
        return switch key {
        case .vars: section.vars.map(\.name)
        case .files: section.files.map(\.name)
        case .require: section.require.map(\.text)
        case .omit: section.omit.map(\.text)
        }
    }

    private func missing(of lines: [(name: String, text: String)], in environment: String?, asFiles: Bool)
        -> [(name: String, text: String)]
    {
        let section = file.ownSection(of: environment)
        var present: [String: String] = [:]
        for binding in asFiles ? section.files : section.vars { present[binding.name] = binding.text }
        for item in section.omit { present[item.text] = nil }
        return lines.filter { present[$0.name]?.hasSameBytes(as: $0.text) != true }
    }

    private static func path(of environment: String?) -> [String] { environment.map { ["environments", $0] } ?? [] }

    /// Fails unless all that the file says of other variables stays as it was.
    private mutating func edit(about names: Set<String>, _ change: (YAMLEditor) throws(YAMLError) -> Bytes)
        throws(ProjectError)
    {
        let changed: Bytes
        do {
            changed = try change(YAMLEditor(text, within: ProjectFile.limits))
            _ = try YAMLReader.documents(in: changed, within: ProjectFile.limits)
        } catch {
            guard case .pastLimit(let rule) = error.fault else { throw .cannotEdit(path: file.path) }
            throw .wouldBeMalformed(path: file.path, cause: rule)
        }
        let next: ProjectFile
        do { next = try ProjectFile(parsing: changed, path: file.path) } catch {
            if case .malformed(_, let cause) = error { throw .wouldBeMalformed(path: file.path, cause: cause) }
            throw .cannotEdit(path: file.path)
        }
        guard next.statements(besides: names) == file.statements(besides: names) else {
            throw .cannotEdit(path: file.path)
        }
        file = next
        text = changed
    }
}

extension ProjectFile {
    fileprivate func statements(besides names: Set<String>) -> Set<[String]> {
        var statements: Set<[String]> = []
        for (owner, section) in [("", top)] + sections {
            if !section.use.isEmpty { statements.insert([owner, "use"] + section.use.map(\.text)) }
            for binding in section.bindings where !names.contains(binding.name) {
                statements.insert([owner, binding.isFile ? "files" : "vars", binding.name, binding.text])
            }
            for (key, items) in [("require", section.require), ("omit", section.omit)] {
                for item in items where !names.contains(item.text) { statements.insert([owner, key, item.text]) }
            }
        }
        return statements
    }
}
