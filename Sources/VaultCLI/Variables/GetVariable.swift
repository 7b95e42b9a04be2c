import VaultProject
import VaultText

extension GetCommand {
    /// `get VARIABLE -e ENV`.
    static func variable(_ arguments: Arguments, _ context: Context) throws -> Bytes {
        guard arguments.operands.count == 1 else { throw arguments.usage("a variable has no FIELD") }
        let name = try arguments.text(0) ?? ""
        let chosen = try ChosenEnvironments(arguments, context, refusing: [version])
        let environment = try chosen.only()
        let resolved = try chosen.resolved { $0.name == name }[0]
        let variable = try resolved.variable(name)
        if arguments.has(.local) {
            guard variable.source == .local else { throw resolved.noOverride(of: name) }
        } else if variable.source == .local {
            context.tellOfPersonalValues([name], in: environment)
        }
        let value = variable.value ?? []
        return arguments.has(.json) ? JSON.object([(name, .bytes(value))]).pretty : value
    }
}
