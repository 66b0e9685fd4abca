name: mix
version: '1'
components: [{benchmark: quiz}, {benchmark: board, weight: 3}]
