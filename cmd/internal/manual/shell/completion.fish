# fish completion for git twoengines. It belongs in a conf.d folder: fish 3.6.0
# never loads a completions file for a git subcommand.

function __git_twoengines_choices -a name
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -e words[1..(contains -i -- $name $words; or echo 1)]
    set -l choices (git-twoengines complete -- $words "$typed" 2>/dev/null)
    if set -q choices[1]
        printf '%s\n' $choices
    else
        __fish_complete_path "$typed"
    end
end

complete -c git -f -n '__fish_git_using_command twoengines' -a '(__git_twoengines_choices twoengines)'
complete -c git-twoengines -f -a '(__git_twoengines_choices git-twoengines)'
