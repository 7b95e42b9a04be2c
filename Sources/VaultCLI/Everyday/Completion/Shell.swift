import VaultText

/// The scripts only pass the line on, through a pipe since it may hold a value, and show what comes back.
enum Shell: String, CaseIterable {
    case bash, zsh, fish

    static var operand: String { allCases.map(\.rawValue).joined(separator: "|") }

    init(_ arguments: Arguments) throws(Failure) {
        self = try arguments.choose(
            arguments.text(0) ?? "", as: "SHELL", among: Self.allCases.map { ($0.rawValue, $0) })
    }

    func script(for program: String) -> String {
        let function = "_" + String(decoding: program.utf8.map { $0.isASCIIAlphanumeric ? $0 : 0x5f }, as: UTF8.self)
        // Unlike the others, fish reads a backslash inside single quotes.
        let name = ShellQuoting.word(self == .fish ? program.replacing("\\", with: "\\\\") : program)
        let ask = "command \(name) \(CompleteCommand.name) \(rawValue)"
        switch self {
        case .bash:
            return #"""
                \#(function)() {
                    local line=${COMP_LINE:0:COMP_POINT} kind word
                    COMPREPLY=()
                    {
                        IFS= read -r kind
                        while IFS= read -r word; do COMPREPLY+=("$word"); done
                    } < <(printf %s "${line:-${COMP_WORDS[*]:0:COMP_CWORD+1}}" |
                        \#(ask) -- "$COMP_WORDBREAKS" 2>/dev/null)
                    if [[ $kind == files ]]; then
                        compopt -o default 2>/dev/null
                    elif [[ ${COMPREPLY[0]-} == */ ]]; then
                        compopt -o nospace 2>/dev/null
                    fi
                    return 0
                }
                complete -F \#(function) \#(name)

                """#
        case .zsh:
            return #"""
                #compdef \#(program.printable)
                \#(function)() {
                    local -a offer
                    offer=(${(f)"$(print -rn -- "${words[1,CURRENT-1]} $QIPREFIX$PREFIX" | \#(ask) 2>/dev/null)"})
                    local kind=$offer[1]
                    offer[1]=()
                    case $kind in
                        files) compset -P '--*='; _files ;;
                        described) _describe choice offer ;;
                        words)
                            compadd -S '' -- ${(M)offer:#*/}
                            compadd -- ${offer:#*/}
                            (( compstate[nmatches] )) ;;
                    esac
                }
                if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
                    \#(function) "$@"
                else
                    compdef \#(function) \#(name)
                fi

                """#
        case .fish:
            return #"""
                function _\#(function)_complete
                    set -l line (commandline -cp | string collect)
                    set -l offer (printf %s $line | \#(ask) 2>/dev/null)
                    if test "$offer[1]" = files
                        set -l token (commandline -ct)
                        set -l option (string match -r -- '^--[^=]*=' "$token")
                        set -l path (string replace -r -- '^--[^=]*=' '' "$token")
                        printf '%s\n' "$option"(__fish_complete_path "$path")
                    else if set -q offer[2]
                        printf '%s\n' $offer[2..-1]
                    end
                end
                complete -c \#(name) -f -a '(_\#(function)_complete)'

                """#
        }
    }
}
