import VaultProject
import VaultText

/// `ls -e ENVS`: one environment's variables with their sources, or several environments side by side.
struct VariableListing {
    /// The longest that a setting is shown in a table of several environments.
    private static let widestCell = 24

    private let arguments: Arguments
    private let context: Context
    private let chosen: ChosenEnvironments
    private let prefix: String

    init(_ arguments: Arguments, _ context: Context) throws {
        self.arguments = arguments
        self.context = context
        chosen = try ChosenEnvironments(arguments, context, refusing: [ListCommand.tag, Listing.long, Listing.tree])
        prefix = try arguments.text(0) ?? ""
    }

    func run() throws -> ExitStatus {
        let environments = try readable()
        for problem in environments.flatMap(\.problems) {
            context.warn((environments.count > 1 ? "\(problem.environment ?? ""): " : "") + problem.message)
        }
        let isSingle = chosen.environments.count == 1 && !chosen.isAll
        if arguments.has(.json) {
            context.write(
                .array(environments.flatMap { one in one.variables.filter(isWanted).map { json($0, in: one) } }))
        } else {
            context.write(Table(isSingle ? sources(in: environments[0]) : grid(of: environments)).text)
        }
        return .done
    }

    /// `all` passes over what this key cannot read. An environment that was named is refused, as by `run`.
    private func readable() throws -> [ResolvedEnvironment] {
        let all = try chosen.resolved()
        let refusals = all.map { $0.problems.filter { $0.kind == .outsideGrants } }
        let readable = zip(all, refusals).filter { $1.isEmpty }.map(\.0)
        if let first = refusals.first(where: { !$0.isEmpty }), !chosen.isAll || readable.isEmpty {
            throw UnresolvedProject([first[0]])
        }
        for refusal in refusals.compactMap(\.first) {
            context.note("Skipped \(refusal.environment ?? "the project"): \(refusal.cause)")
        }
        return readable
    }

    private func isWanted(_ variable: ResolvedVariable) -> Bool {
        variable.name.utf8.starts(with: prefix.utf8) && (variable.source == .local || !arguments.has(.local))
    }

    private func sources(in resolved: ResolvedEnvironment) -> [[String]] {
        let style = context.style
        let rows = resolved.variables.filter(isWanted).map { variable in
            var notes = variable.hides.isEmpty ? [] : ["hides " + variable.hides.joined(separator: ", ").printable]
            if variable.binding?.isFile == true { notes.insert("file", at: 0) }
            let source = variable.source == .local ? style.yellow("local") : variable.source.rawValue
            let origin = variable.setting ?? variable.reference(in: resolved.environment) ?? ""
            return [
                variable.name, variable.value == nil ? style.red("missing") : source,
                variable.place.map { String($0.line) } ?? "",
                origin.printable + (notes.isEmpty ? "" : style.dim("  (\(notes.joined(separator: "; ")))")),
            ]
        }
        return rows.isEmpty ? [] : [["VARIABLE", "SOURCE", "LINE", "SETTING OR ENTRY"].map(style.dim)] + rows
    }

    private func grid(of environments: [ResolvedEnvironment]) -> [[String]] {
        let style = context.style
        let rows = VariableComparison.rows(of: environments).filter {
            $0.variables.contains { $0.map(isWanted) == true }
        }
        .map { row -> [String] in
            let verdict =
                row.groups.contains(nil) ? style.red("missing") : Set(row.groups).count == 1 ? "same" : "different"
            return [row.name, verdict] + zip(row.variables, row.groups).map(cell)
        }
        return rows.isEmpty
            ? [] : [(["VARIABLE", "VALUES"] + environments.map(\.environment.title)).map(style.dim)] + rows
    }

    /// Within a row, secrets with the same number have the same value.
    private func cell(_ variable: ResolvedVariable?, group: Int?) -> String {
        guard let variable, let group else { return context.style.red("-") }
        guard let setting = variable.setting?.printable else {
            let kind = variable.source == .local ? "local" : variable.isSealed ? "protected" : "secret"
            let text = "<\(kind) \(group + 1)>"
            return variable.source == .local ? context.style.yellow(text) : text
        }
        if ["", "-"].contains(setting) { return "\"\(setting)\"" }
        return setting.count > Self.widestCell ? setting.prefix(Self.widestCell - 1) + "…" : setting
    }

    private func json(_ variable: ResolvedVariable, in resolved: ResolvedEnvironment) -> JSON {
        .object([
            ("variable", .string(variable.name)), ("source", .string(variable.source.rawValue)),
            ("reference", .optional(variable.reference(in: resolved.environment))),
            ("line", variable.place.map { .integer($0.line) } ?? .null), ("secret", .bool(variable.isSecret)),
            ("hides", .strings(variable.hides)), ("value", .optional(variable.setting)),
            ("missing", .bool(variable.value == nil)), ("environment", .optional(resolved.environment.name)),
        ])
    }
}

extension ResolvedVariable {
    /// The value, only where it stands in `vault.yaml`.
    fileprivate var setting: String? { source == .project ? binding?.text : nil }

    fileprivate func reference(in environment: ProjectEnvironment) -> String? {
        isComposed ? binding.map { environment.named(in: $0.text) } : references.first
    }
}
